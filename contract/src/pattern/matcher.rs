//! Matching. An engine is built when a pattern is first used, and equal patterns share it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use jsonschema_regex::Sequence;
use regex_automata::meta;
use regex_automata::nfa::thompson::WhichCaptures;

use super::{Translated, translate};

/// Texts of up to 16 bytes, 64, 256 and so on each have their own backtracking limit.
const LENGTH_CLASSES: usize = 12;

static SHARED: Mutex<BTreeMap<String, Weak<Matcher>>> = Mutex::new(BTreeMap::new());
static VOUCHED: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());

/// A regular expression in a plan.
#[derive(Clone)]
pub struct Pattern {
    source: Cow<'static, str>,
    matcher: OnceLock<Option<Arc<Matcher>>>,
}

impl Pattern {
    /// A pattern that was checked when its plan was generated.
    pub const fn new(source: &'static str) -> Self {
        Self {
            source: Cow::Borrowed(source),
            matcher: OnceLock::new(),
        }
    }

    /// Spares later schemas the check of a pattern that [`is_linear`](super::is_linear) passed at build time.
    pub fn vouch_for(source: &'static str) {
        lock(&VOUCHED).insert(source);
    }

    pub(crate) fn compile(source: &str) -> Result<Self, String> {
        if let Some(source) = lock(&VOUCHED).get(source) {
            return Ok(Self::new(source));
        }
        let matcher = Some(Matcher::shared(source)?).into();
        Ok(Self {
            source: source.to_owned().into(),
            matcher,
        })
    }

    /// The pattern as the schema has it.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether the pattern is found in `text`. `None` when finding out would take too long.
    #[inline]
    pub(crate) fn is_match(&self, text: &str) -> Option<bool> {
        let matcher = self
            .matcher
            .get_or_init(|| Matcher::shared(&self.source).ok());
        matcher.as_ref()?.is_match(text)
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(f)
    }
}

enum Matcher {
    Linear {
        translated: String,
        /// Decides the commonest shapes on ASCII text, with no engine to build.
        sequence: OnceLock<Option<Sequence>>,
        engine: OnceLock<Option<meta::Regex>>,
    },
    Backtracking {
        translated: String,
        engines: Box<[OnceLock<Option<fancy_regex::Regex>>; LENGTH_CLASSES]>,
    },
}

impl Matcher {
    fn shared(source: &str) -> Result<Arc<Self>, String> {
        if let Some(matcher) = lock(&SHARED).get(source).and_then(Weak::upgrade) {
            return Ok(matcher);
        }
        let matcher = Arc::new(Self::new(source)?);
        let mut shared = lock(&SHARED);
        if shared.len().is_power_of_two() {
            shared.retain(|_, matcher| matcher.strong_count() > 0);
        }
        shared.insert(source.to_owned(), Arc::downgrade(&matcher));
        Ok(matcher)
    }

    fn new(source: &str) -> Result<Self, String> {
        Ok(match translate(source)? {
            Translated::Linear(translated) => Self::Linear {
                translated,
                sequence: OnceLock::new(),
                engine: OnceLock::new(),
            },
            Translated::Backtracking(translated) => {
                // Only this engine knows what it supports, so one is built now.
                let mut engines = Box::new([const { OnceLock::new() }; LENGTH_CLASSES]);
                engines[0] = Some(backtracking_engine(&translated, 0)?).into();
                Self::Backtracking {
                    translated,
                    engines,
                }
            }
        })
    }

    fn is_match(&self, text: &str) -> Option<bool> {
        match self {
            Self::Linear {
                translated,
                sequence,
                engine,
            } => {
                let sequence = sequence
                    .get_or_init(|| Sequence::compile(translated))
                    .as_ref();
                sequence
                    .and_then(|sequence| sequence.is_match(text.as_bytes()))
                    .or_else(|| {
                        let engine = engine.get_or_init(|| linear_engine(translated));
                        Some(engine.as_ref()?.is_match(text))
                    })
            }
            Self::Backtracking {
                translated,
                engines,
            } => {
                let last = LENGTH_CLASSES - 1;
                let class = (0..last)
                    .find(|&class| text.len() <= longest(class))
                    .unwrap_or(last);
                let engine =
                    engines[class].get_or_init(|| backtracking_engine(translated, class).ok());
                engine.as_ref()?.is_match(text).ok()
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn linear_engine(translated: &str) -> Option<meta::Regex> {
    // The size was bounded when the pattern was translated.
    let config = meta::Config::new()
        .nfa_size_limit(None)
        .which_captures(WhichCaptures::Implicit);
    meta::Builder::new()
        .configure(config)
        .build(translated)
        .ok()
}

fn longest(class: usize) -> usize {
    16 << (2 * class)
}

/// The limit grows with the text, so that many short strings cannot each take the time of a long
/// one. It then shrinks again, because every step back may scan the text anew.
fn backtracking_engine(translated: &str, class: usize) -> Result<fancy_regex::Regex, String> {
    let length = longest(class);
    let limit = length.saturating_mul(256).min((1 << 30) / length);
    fancy_regex::RegexBuilder::new(translated)
        .backtrack_limit(limit)
        .build()
        .map_err(|error| format!("this regular expression is not supported: {error}"))
}
