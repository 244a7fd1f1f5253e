//! Sets of the kinds of JSON value.

use std::ops::{BitAnd, BitOr, Sub};

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    /// Integers and fractions.
    pub const NUMBER: Self = Self(4 | 8);
    pub const STRING: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const OBJECT: Self = Self(64);
    pub const ALL: Self = Self(127);

    const NAMED: [(&str, Self); 6] = [
        ("null", Self::NULL),
        ("boolean", Self::BOOLEAN),
        ("number", Self::NUMBER),
        ("string", Self::STRING),
        ("array", Self::ARRAY),
        ("object", Self::OBJECT),
    ];

    /// What a `type` keyword allows.
    pub fn of_type(keyword: &Value) -> Self {
        match keyword {
            Value::Array(names) => names.iter().map(Self::of_type).collect(),
            _ if keyword == "integer" => Self::INTEGER,
            _ => Self::NAMED
                .iter()
                .find(|(name, _)| keyword == name)
                .map_or(Self::ALL, |named| named.1),
        }
    }

    pub fn of_value(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(number) if number.is_i64() => Self::INTEGER,
            Value::Number(_) => Self::NUMBER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }

    pub fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn is_scalar(self) -> bool {
        !self.meets(Self::ARRAY | Self::OBJECT)
    }

    /// One set for each JSON type in this one, with that type's name.
    pub fn split(self) -> impl Iterator<Item = (&'static str, Self)> {
        Self::NAMED
            .into_iter()
            .filter(move |named| self.meets(named.1))
            .map(move |(name, kinds)| (name, self & kinds))
    }

    pub fn is_mixed(self) -> bool {
        self.split().count() > 1
    }
}

impl BitAnd for Kinds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Kinds {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Self> for Kinds {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, Self::bitor)
    }
}
