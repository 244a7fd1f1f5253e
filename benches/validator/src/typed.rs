//! A stand-in for a generated type, as the real schemas are too many to compile.

use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// Owns what a struct would own: its strings and lists, but not its field names.
#[derive(Debug, PartialEq)]
pub enum Typed {
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    Parts(Vec<Typed>),
}

impl<'de> Deserialize<'de> for Typed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reader)
    }
}

struct Reader;

macro_rules! scalars {
    ($($method:ident($value:ident: $ty:ty) => $typed:expr;)*) => {$(
        fn $method<E>(self, $value: $ty) -> Result<Typed, E> {
            Ok($typed)
        }
    )*};
}

impl<'de> Visitor<'de> for Reader {
    type Value = Typed;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    scalars! {
        visit_bool(flag: bool) => Typed::Flag(flag);
        visit_i64(number: i64) => Typed::Number(number as f64);
        visit_u64(number: u64) => Typed::Number(number as f64);
        visit_f64(number: f64) => Typed::Number(number);
        visit_str(text: &str) => Typed::Text(text.to_owned());
        visit_string(text: String) => Typed::Text(text);
    }

    fn visit_unit<E>(self) -> Result<Typed, E> {
        Ok(Typed::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Typed, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Typed::Parts)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Typed, A::Error> {
        // As a derived struct reads its fields.
        let mut fields = Vec::new();
        while let Some(IgnoredAny) = members.next_key()? {
            fields.push(members.next_value()?);
        }
        Ok(Typed::Parts(fields))
    }
}
