//! Typed values, straight from the tape.

use std::any::type_name;
use std::fmt::Display;

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{Deserializer, Error, Expected, Unexpected, Visitor};

use super::access::{Array, Object};
use super::{Json, Number, Shape};
use crate::fault::Fault;
use crate::text;

pub(super) struct Reader<'a>(pub(super) Json<'a>);

impl Reader<'_> {
    #[cold]
    fn mismatch(&self, expected: &dyn Expected) -> Fault {
        Fault::custom(format_args!(
            "expected {expected}, got {}",
            text::brief(&self.0)
        ))
    }

    #[cold]
    fn out_of_range(&self, least: &dyn Display, most: &dyn Display) -> Fault {
        let rounded = matches!(self.0.as_number(), Some(Number::Float(float)) if float.fract() == 0.0)
            && self.0.as_i64().is_none();
        let advice = if rounded { ", in plain digits" } else { "" };
        self.mismatch(&format!("an integer from {least} to {most}{advice}").as_str())
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        #[inline]
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
            match self.0.as_integer::<$type>() {
                Some(integer) => visitor.$visit(integer.into()),
                None => Err(self.out_of_range(&<$type>::MIN, &<$type>::MAX)),
            }
        }
    )*};
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.shape() {
            Shape::Null => visitor.visit_unit(),
            Shape::Bool(flag) => visitor.visit_bool(flag),
            Shape::Number(number) => {
                // A `Value` keeps `30.0` as written. `TypeId` needs `'static`; at worst this gives it 30.
                let is_untyped = type_name::<V::Value>() == type_name::<serde_json::Value>();
                match if is_untyped { number } else { plainest(number) } {
                    Number::Signed(number) => visitor.visit_i64(number),
                    Number::Unsigned(number) => visitor.visit_u64(number),
                    Number::Float(number) => visitor.visit_f64(number),
                }
            }
            Shape::String(text) => visitor.visit_borrowed_str(text),
            Shape::Array(_) => self.deserialize_seq(visitor),
            Shape::Object(_) => self.deserialize_map(visitor),
        }
    }

    // Numbers that need more than 64 bits were parsed as floats, so the wide types stop there too.
    integers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u64,
    }

    fn deserialize_i128<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.as_integer() {
            Some(integer) => visitor.visit_i128(integer),
            None => Err(self.out_of_range(&i64::MIN, &u64::MAX)),
        }
    }

    #[inline]
    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.as_f64().map(|number| number as f32) {
            Some(number) if number.is_finite() => visitor.visit_f32(number),
            _ => Err(self.mismatch(&"a number from -3.4e38 to 3.4e38")),
        }
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.as_f64() {
            Some(number) => visitor.visit_f64(number),
            None => Err(self.mismatch(&"a number")),
        }
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.as_bool() {
            Some(flag) => visitor.visit_bool(flag),
            None => Err(self.mismatch(&visitor)),
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.as_str() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => Err(self.mismatch(&visitor)),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.0.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Shape::Array(length) = self.0.shape() else {
            return Err(self.mismatch(&visitor));
        };
        let mut array = Array::new(self.0, length);
        let value = visitor.visit_seq(&mut array)?;
        array.finish().map(|()| value)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if !self.0.is_object() {
            return Err(self.mismatch(&visitor));
        }
        visitor.visit_map(Object::new(self.0, &[]))
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0.shape() {
            Shape::String(name) => visitor.visit_enum(BorrowedStrDeserializer::new(name)),
            Shape::Object(1) => {
                visitor.visit_enum(MapAccessDeserializer::new(Object::new(self.0, &[])))
            }
            _ => Err(self.mismatch(&"a string, or an object with one property")),
        }
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        char bytes byte_buf unit unit_struct tuple tuple_struct identifier
    }
}

/// serde buffers tagged, untagged and flattened values, and then refuses a float for an integer.
/// It does take an integer for a float, so a whole number is handed over as an integer.
fn plainest(number: Number) -> Number {
    match (number, number.exact_integer()) {
        (Number::Float(_), Some(integer)) if integer < 0 => Number::Signed(integer as i64),
        (Number::Float(_), Some(integer)) => Number::Unsigned(integer as u64),
        _ => number,
    }
}

impl Error for Fault {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Self::new("", text::cut(&message.to_string(), 400))
    }

    #[cold]
    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_value(found, expected)
    }

    #[cold]
    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Str(found) => text::brief(&found),
            Unexpected::Unit => "null".to_owned(),
            other => other.to_string(),
        };
        Self::custom(format_args!("expected {expected}, got {found}"))
    }

    #[cold]
    fn missing_field(field: &'static str) -> Self {
        Self::new("", "required, but missing").under(field)
    }
}
