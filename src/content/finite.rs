//! Serializes a handler's value, refusing NaN and infinity, which serde_json writes as `null`.

use serde::ser::{self, Error as _, Serialize};
use serde_json::Error;

/// Appends `value` as one line of JSON.
pub(super) fn write_json<T: Serialize + ?Sized>(out: &mut Vec<u8>, value: &T) -> Result<(), Error> {
    serde_json::to_writer(&mut *out, value)?;
    // With no `null` in the text no float was lost, and the second walk is skipped.
    if tidy_and_find_null(out) {
        value.serialize(FiniteCheck)
    } else {
        Ok(())
    }
}

fn tidy_and_find_null(json: &mut [u8]) -> bool {
    // A `RawValue` is copied with its line breaks, which would split the message.
    if memchr::memchr2(b'\n', b'\r', json).is_some() {
        json.iter_mut()
            .filter(|byte| matches!(byte, b'\n' | b'\r'))
            .for_each(|byte| *byte = b' ');
    }
    static NULL: std::sync::LazyLock<memchr::memmem::Finder<'static>> =
        std::sync::LazyLock::new(|| memchr::memmem::Finder::new("null"));
    NULL.find(json).is_some()
}

#[derive(Clone, Copy)]
struct FiniteCheck;

macro_rules! accept {
    ($returned:ty = $value:expr; $($method:ident($($argument:ty),*))*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$returned, Error> {
            Ok($value)
        }
    )*};
}

macro_rules! descend {
    ($($method:ident($($argument:ty),*))*) => {$(
        fn $method<T: Serialize + ?Sized>(self, $(_: $argument,)* value: &T) -> Result<(), Error> {
            value.serialize(self)
        }
    )*};
}

macro_rules! compound {
    ($($serializer:ident { $($method:ident($($argument:ty),*))* })*) => {$(
        impl ser::$serializer for FiniteCheck {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $argument,)* value: &T) -> Result<(), Error> {
                value.serialize(*self)
            })*

            accept! { () = (); end() }
        }
    )*};
}

impl ser::Serializer for FiniteCheck {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f32(self, number: f32) -> Result<(), Error> {
        self.serialize_f64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Result<(), Error> {
        if number.is_finite() {
            Ok(())
        } else {
            Err(Error::custom(format_args!(
                "it holds {number}, which JSON cannot express"
            )))
        }
    }

    accept! { () = ();
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_none() serialize_unit() serialize_unit_struct(&'static str)
        serialize_unit_variant(&'static str, u32, &'static str)
    }

    accept! { Self = FiniteCheck;
        serialize_seq(Option<usize>) serialize_tuple(usize) serialize_map(Option<usize>)
        serialize_tuple_struct(&'static str, usize) serialize_struct(&'static str, usize)
        serialize_tuple_variant(&'static str, u32, &'static str, usize)
        serialize_struct_variant(&'static str, u32, &'static str, usize)
    }

    descend! {
        serialize_some() serialize_newtype_struct(&'static str)
        serialize_newtype_variant(&'static str, u32, &'static str)
    }
}

compound! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(&'static str) }
    SerializeStructVariant { serialize_field(&'static str) }
}
