//! Small changes to a value, of the kinds that senders make.

use serde_json::{Value, json};

use super::Sampler;

impl Sampler {
    /// `value` with one small change somewhere in it. It may or may not still be valid.
    pub fn mutate(&mut self, value: &Value) -> Value {
        let mut mutant = value.clone();
        self.change_within(&mut mutant);
        mutant
    }

    fn change_within(&mut self, value: &mut Value) {
        let children: Vec<_> = match value {
            _ if self.one_in(4) => Vec::new(),
            Value::Array(items) => items.iter_mut().collect(),
            Value::Object(members) => members.values_mut().collect(),
            _ => Vec::new(),
        };
        match self.random.choice(children) {
            Some(child) => self.change_within(child),
            None => self.change(value),
        }
    }

    fn change(&mut self, value: &mut Value) {
        match (self.random.u8(..6), &mut *value) {
            (0, _) => *value = self.stranger(),
            (1, _) => *value = value.to_string().into(),
            (_, Value::Number(number)) => {
                let shift = *self
                    .pick(&[-1000.0, -1.0, -0.5, 0.0, 0.5, 1.0, 1000.0])
                    .unwrap_or(&0.0);
                *value = (number.as_f64().unwrap_or(0.0) + shift).into();
            }
            (2, Value::String(text)) => drop(text.pop()),
            (3, Value::String(text)) => *text = text.repeat(self.random.usize(..9)),
            (_, Value::String(text)) => {
                text.extend(self.pick(&['a', 'A', '0', ' ', '\n', 'é', '/']))
            }
            (2, Value::Array(items)) => drop(items.pop()),
            (3, Value::Array(items)) => items.push(self.stranger()),
            (_, Value::Array(items)) => items.extend_from_within(..),
            (2 | 3, Value::Object(members)) if !members.is_empty() => {
                let (dropped, mut index) = (self.random.usize(..members.len()), 0..);
                members.retain(|_, _| index.next() != Some(dropped));
            }
            (_, Value::Object(members)) => {
                drop(members.insert("extra".to_owned(), self.stranger()))
            }
            (_, Value::Bool(flag)) => *flag = !*flag,
            (_, Value::Null) => *value = self.stranger(),
        }
    }

    pub(super) fn stranger(&mut self) -> Value {
        let strangers = [
            json!(null),
            json!(true),
            json!(0),
            json!(-1),
            json!(2.5),
            json!(u64::MAX),
            json!(""),
            json!("x"),
            json!([]),
            json!({}),
        ];
        self.random.choice(strangers).unwrap_or_default()
    }
}
