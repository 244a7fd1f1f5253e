//! How serde steps through arrays, objects and their keys. A fault gains its pointer on the way out.

use std::str::FromStr;

use serde::Serialize;
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use super::Json;
use super::reader::Reader;
use super::view::{Items, Members};
use crate::fault::Fault;

pub(super) struct Array<'a> {
    items: Items<'a>,
    length: usize,
    taken: usize,
}

impl<'a> Array<'a> {
    #[inline]
    pub(super) fn new(array: Json<'a>, length: usize) -> Self {
        Self {
            items: array.item_cursor(),
            length,
            taken: 0,
        }
    }

    pub(super) fn finish(&self) -> Result<(), Fault> {
        let Self { length, taken, .. } = self;
        if taken == length {
            return Ok(());
        }
        Err(Fault::new(
            "",
            format!("expected {taken} items, got {length}"),
        ))
    }

    #[cold]
    fn locate(&self, fault: Fault) -> Fault {
        fault.under(&(self.taken - 1).to_string())
    }
}

impl<'a> SeqAccess<'a> for Array<'a> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'a>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Fault> {
        let Some(item) = self.items.next() else {
            return Ok(None);
        };
        self.taken += 1;
        match seed.deserialize(Reader(item)) {
            Ok(item) => Ok(Some(item)),
            Err(fault) => Err(self.locate(fault)),
        }
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.length - self.taken)
    }
}

pub(super) struct Object<'a, 's> {
    members: Members<'a>,
    skipped: &'s [String],
    key: &'a str,
    value: Json<'a>,
}

impl<'a, 's> Object<'a, 's> {
    #[inline]
    pub(super) fn new(object: Json<'a>, skipped: &'s [String]) -> Self {
        Self {
            members: object.member_cursor(),
            skipped,
            key: "",
            value: object,
        }
    }

    #[inline]
    fn advance(&mut self) -> bool {
        for (key, value) in &mut self.members {
            if !self.skipped.iter().any(|skipped| skipped == key) {
                (self.key, self.value) = (key, value);
                return true;
            }
        }
        false
    }
}

impl<'a> MapAccess<'a> for Object<'a, '_> {
    type Error = Fault;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'a>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Fault> {
        if !self.advance() {
            return Ok(None);
        }
        match seed.deserialize(Key(self.key)) {
            Ok(key) => Ok(Some(key)),
            Err(fault) => Err(fault.under(self.key)),
        }
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        match seed.deserialize(Reader(self.value)) {
            Ok(value) => Ok(value),
            Err(fault) => Err(fault.under(self.key)),
        }
    }
}

/// A key is always a string, but a map may want it as a number, a boolean or an enum.
struct Key<'a>(&'a str);

impl Key<'_> {
    /// Only as JSON writes it: were `07` also 7, one of two keys would be lost without a word.
    fn parse<T: FromStr + Serialize>(&self) -> Option<T> {
        let key = self.0.parse().ok()?;
        (serde_json::to_string(&key).ok()? == self.0).then_some(key)
    }
}

macro_rules! parsed_keys {
    ($($method:ident $visit:ident,)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
            match self.parse() {
                Some(key) => visitor.$visit(key),
                None => Err(Fault::invalid_value(Unexpected::Str(self.0), &visitor)),
            }
        }
    )*};
}

impl<'a> Deserializer<'a> for Key<'a> {
    type Error = Fault;

    #[inline]
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_borrowed_str(self.0)
    }

    parsed_keys! {
        deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32,
        deserialize_i64 visit_i64, deserialize_i128 visit_i128, deserialize_u8 visit_u8,
        deserialize_u16 visit_u16, deserialize_u32 visit_u32, deserialize_u64 visit_u64,
        deserialize_u128 visit_u128, deserialize_f32 visit_f32, deserialize_f64 visit_f64,
        deserialize_bool visit_bool,
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.0))
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
        ignored_any
    }
}
