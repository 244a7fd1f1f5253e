//! Seeded values for a schema, and near misses. The same seed gives the same values.
//!
//! ```
//! use mcpwright_contract::schema::{Validator, sample::Sampler};
//!
//! let validator = Validator::new(&serde_json::json!({"type": "string", "pattern": "^x[0-9]{3}$"}))?;
//! let value = Sampler::new(7).valid(&validator).expect("such strings exist");
//! assert!(validator.check_value(&value).is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod mutation;
mod scalars;
mod schemas;
mod sizes;
mod values;

use serde_json::Value;

pub(crate) use self::values::Wish;
use super::Validator;
use super::plan::ROOT;
use crate::json::Document;

const ATTEMPTS: usize = 64;

/// A source of values.
#[derive(Debug)]
pub struct Sampler {
    random: fastrand::Rng,
}

impl Sampler {
    /// A sampler whose values depend only on `seed`.
    pub fn new(seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// A value that passes `validator`, if a few attempts find one.
    pub fn valid(&mut self, validator: &Validator) -> Option<Value> {
        // The less there is in a value, the less can be wrong with it.
        let wishes = (0..ATTEMPTS).map(|attempt| Wish {
            is_lean: attempt >= ATTEMPTS / 2,
            ..Wish::ANYTHING
        });
        let mut attempts = wishes.map(|wish| self.attempt(validator.plan(), &[ROOT], wish));
        attempts.find(|value| validator.is_valid(Document::from_value(value).root()))
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        self.random.choice(choices)
    }
}
