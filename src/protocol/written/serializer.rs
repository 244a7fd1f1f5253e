//! serde's data model as JSON, to the letter of serde_json.

use mcpwright_contract::json::Number;
use serde::ser::{self, Error as _, Serialize, Serializer};
use serde_json::Error;
use serde_json::ser::{CompactFormatter, Formatter};

use super::{OUTPUT_DEPTH, Written};
use crate::protocol::json::{close, write_text};

/// How a `RawValue`, or a number of arbitrary precision, names the struct whose one field is its text.
const RAW_STRUCT: &str = "$serde_json::private::";

/// Shorter than the name of that field.
const SHORT_NAME: usize = 21;

type Outcome = Result<(), Error>;

impl Written {
    fn quote(&mut self, text: &str) {
        let start = self.text.len();
        write_text(&mut self.text, text);
        if self.text.len() == start + text.len() + 2 {
            self.marks
                .extend_from_slice(&[start, start + text.len() + 1]);
        } else {
            self.mark_from(start);
        }
    }

    fn mark_from(&mut self, start: usize) {
        let found = memchr::memchr2_iter(b'"', b'\\', &self.text[start..]);
        self.marks.extend(found.map(|offset| start + offset));
    }

    fn name(&mut self, name: &'static str) {
        self.quote(name);
        self.recording.name(name);
    }

    fn field(&mut self, name: &'static str) {
        let start = self.text.len();
        // Most names are short words, which are copied before a call to the escaper would begin.
        let mut is_plain = name.len() <= SHORT_NAME;
        if is_plain {
            self.text.extend_from_slice(&[b'"'; SHORT_NAME + 3]);
            let copy = &mut self.text[start + 1..][..SHORT_NAME + 2];
            for (place, &byte) in copy.iter_mut().zip(name.as_bytes()) {
                if byte <= b'"' || byte == b'\\' {
                    is_plain = false;
                    break;
                }
                *place = byte;
            }
            copy[name.len() + 1] = b':';
        }
        if is_plain {
            self.text.truncate(start + name.len() + 3);
            self.marks
                .extend_from_slice(&[start, start + name.len() + 1]);
            self.recording.name(name);
        } else if !self.expects_raw {
            self.text.truncate(start);
            self.name(name);
            self.text.push(b':');
        }
    }

    fn raw(&mut self, json: &str) {
        let start = self.text.len();
        // Line breaks would split the message, and tabs would need escaping in the copy.
        self.text.extend(json.bytes().map(|byte| byte.max(b' ')));
        self.mark_from(start);
        self.recording.null();
        self.needs_parsing = true;
    }

    /// The text of a number that the tape cannot hold exactly decides what is read.
    fn record_number_from(&mut self, start: usize) -> Outcome {
        let number: serde_json::Number = serde_json::from_slice(&self.text[start..])?;
        self.recording.number((&number).into());
        Ok(())
    }

    /// Makes a key of the value that was written from `start` on.
    fn finish_key(&mut self, start: usize) -> Outcome {
        match self.text.get(start) {
            Some(b'"') => {}
            Some(b'-' | b'0'..=b'9' | b't' | b'f') => {
                let literal = self.text.split_off(start);
                self.recording.undo_literal();
                self.serialize_str(&String::from_utf8_lossy(&literal))?;
            }
            _ => return Err(Error::custom("key must be a string")),
        }
        self.text.push(b':');
        Ok(())
    }

    fn open(&mut self, bracket: u8) -> usize {
        self.depth += 1;
        self.needs_parsing |= self.depth >= OUTPUT_DEPTH;
        self.text.push(bracket);
        self.recording.open()
    }

    fn close(&mut self, bracket: u8, place: usize, length: usize) {
        self.depth -= 1;
        close(&mut self.text, bracket);
        match bracket {
            b']' => self.recording.close_array(place, length),
            _ => self.recording.close_object(place, length),
        }
    }

    /// A variant's content is the one member of an object.
    fn open_variant(&mut self, variant: &'static str) -> usize {
        let place = self.open(b'{');
        self.field(variant);
        place
    }

    fn compound(&mut self, bracket: u8, variant: Option<&'static str>) -> Compound<'_> {
        Compound {
            variant: variant.map(|variant| self.open_variant(variant)),
            place: self.open(bracket),
            length: 0,
            written: self,
        }
    }
}

#[cold]
fn inexpressible(number: f64) -> Outcome {
    Err(Error::custom(format_args!(
        "it holds {number}, which JSON cannot express"
    )))
}

macro_rules! widen {
    ($wide:ident: $($method:ident($narrow:ty))*) => {$(
        fn $method(self, number: $narrow) -> Outcome {
            self.$wide(number.into())
        }
    )*};
}

impl<'a> Serializer for &'a mut Written {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    widen!(serialize_i64: serialize_i8(i8) serialize_i16(i16) serialize_i32(i32));
    widen!(serialize_u64: serialize_u8(u8) serialize_u16(u16) serialize_u32(u32));

    fn serialize_bool(self, flag: bool) -> Outcome {
        self.recording.flag(flag);
        (CompactFormatter.write_bool(&mut self.text, flag)).map_err(Error::io)
    }

    fn serialize_i64(self, number: i64) -> Outcome {
        self.recording.number(Number::Signed(number));
        (CompactFormatter.write_i64(&mut self.text, number)).map_err(Error::io)
    }

    fn serialize_u64(self, number: u64) -> Outcome {
        self.recording.number(Number::Unsigned(number));
        (CompactFormatter.write_u64(&mut self.text, number)).map_err(Error::io)
    }

    fn serialize_i128(self, number: i128) -> Outcome {
        self.raw(&number.to_string());
        Ok(())
    }

    fn serialize_u128(self, number: u128) -> Outcome {
        self.raw(&number.to_string());
        Ok(())
    }

    fn serialize_f32(self, number: f32) -> Outcome {
        if !number.is_finite() {
            return inexpressible(number.into());
        }
        let start = self.text.len();
        (CompactFormatter.write_f32(&mut self.text, number)).map_err(Error::io)?;
        self.record_number_from(start)
    }

    fn serialize_f64(self, number: f64) -> Outcome {
        if !number.is_finite() {
            return inexpressible(number);
        }
        self.recording.number(Number::Float(number));
        (CompactFormatter.write_f64(&mut self.text, number)).map_err(Error::io)
    }

    fn serialize_char(self, character: char) -> Outcome {
        self.serialize_str(character.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, text: &str) -> Outcome {
        if self.expects_raw {
            self.raw(text);
        } else {
            self.quote(text);
            self.recording.text(text);
        }
        Ok(())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Outcome {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Outcome {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Outcome {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Outcome {
        self.recording.null();
        self.text.extend_from_slice(b"null");
        Ok(())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Outcome {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Outcome {
        self.name(variant);
        Ok(())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Outcome {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Outcome {
        let place = self.open_variant(variant);
        value.serialize(&mut *self)?;
        self.close(b'}', place, 1);
        Ok(())
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>, Error> {
        Ok(self.compound(b'[', None))
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>, Error> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Error> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Error> {
        Ok(self.compound(b'[', Some(variant)))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a>, Error> {
        Ok(self.compound(b'{', None))
    }

    #[inline]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Compound<'a>, Error> {
        if !name.starts_with(RAW_STRUCT) {
            return self.serialize_map(None);
        }
        self.expects_raw = true;
        Ok(Compound {
            written: self,
            variant: None,
            place: 0,
            length: 0,
        })
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Error> {
        Ok(self.compound(b'{', Some(variant)))
    }
}

/// An open array or object.
pub struct Compound<'a> {
    written: &'a mut Written,
    /// The place of the object around it, if it is a variant's content.
    variant: Option<usize>,
    place: usize,
    length: usize,
}

impl Compound<'_> {
    fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome {
        let outcome = value.serialize(&mut *self.written);
        // A `Serialize` impl may go on after an error, and leave half a value.
        self.written.needs_parsing |= outcome.is_err();
        self.written.text.push(b',');
        self.length += 1;
        outcome
    }

    fn finish(self, bracket: u8) -> Outcome {
        if std::mem::take(&mut self.written.expects_raw) {
            self.written.text.pop();
            return Ok(());
        }
        self.written.close(bracket, self.place, self.length);
        if let Some(place) = self.variant {
            self.written.close(b'}', place, 1);
        }
        Ok(())
    }
}

macro_rules! compound {
    ($($serializer:ident $bracket:literal $method:ident($($name:ident)?))*) => {$(
        impl ser::$serializer for Compound<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Outcome {
                $(self.written.field($name);)?
                self.value(value)
            }

            fn end(self) -> Outcome {
                self.finish($bracket)
            }
        }
    )*};
}

compound! {
    SerializeSeq b']' serialize_element()
    SerializeTuple b']' serialize_element()
    SerializeTupleStruct b']' serialize_field()
    SerializeTupleVariant b']' serialize_field()
    SerializeStruct b'}' serialize_field(name)
    SerializeStructVariant b'}' serialize_field(name)
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome {
        let start = self.written.text.len();
        key.serialize(&mut *self.written)?;
        self.written.finish_key(start)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome {
        self.value(value)
    }

    fn end(self) -> Outcome {
        self.finish(b'}')
    }
}
