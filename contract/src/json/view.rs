//! A borrowed value on the parser's tape.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use simd_json::{Node, StaticNode};

use super::Number;
use super::access::Object;
use super::reader::Reader;
use crate::fault::Fault;

/// A value inside a [`Document`](super::Document). Copying it copies a reference.
// The slice is exactly the value: its own node, then all that it contains.
#[derive(Clone, Copy)]
pub struct Json<'a>(pub(super) &'a [Node<'a>]);

/// The top of a value. Containers give their length.
#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    Null,
    Bool(bool),
    Number(Number),
    String(&'a str),
    Array(usize),
    Object(usize),
}

impl<'a> Json<'a> {
    /// `{}`.
    pub const EMPTY_OBJECT: Json<'static> = Json(&[Node::Object { len: 0, count: 0 }]);

    #[inline]
    pub(crate) fn shape(self) -> Shape<'a> {
        match self.0[0] {
            Node::String(text) => Shape::String(text),
            Node::Object { len, .. } => Shape::Object(len),
            Node::Array { len, .. } => Shape::Array(len),
            Node::Static(StaticNode::Null) => Shape::Null,
            Node::Static(StaticNode::Bool(flag)) => Shape::Bool(flag),
            Node::Static(StaticNode::I64(number)) => Shape::Number(Number::Signed(number)),
            Node::Static(StaticNode::U64(number)) => Shape::Number(Number::Unsigned(number)),
            Node::Static(StaticNode::F64(number)) => Shape::Number(Number::Float(number)),
        }
    }

    /// The first member named `key`, if this is an object.
    #[inline]
    pub fn get(self, key: &str) -> Option<Self> {
        self.members()
            .find_map(|(name, value)| (name == key).then_some(value))
    }

    /// The members in their written order; none, unless this is an object.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (&'a str, Json<'a>)> + Clone {
        self.member_cursor()
    }

    #[inline]
    pub(super) fn member_cursor(self) -> Members<'a> {
        Members(if self.is_object() { &self.0[1..] } else { &[] })
    }

    /// The items; none, unless this is an array.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = Json<'a>> + Clone {
        self.item_cursor()
    }

    #[inline]
    pub(super) fn item_cursor(self) -> Items<'a> {
        Items(if self.is_array() { &self.0[1..] } else { &[] })
    }

    /// The text of a string.
    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        match self.0[0] {
            Node::String(text) => Some(text),
            _ => None,
        }
    }

    /// The value of a boolean.
    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        match self.shape() {
            Shape::Bool(flag) => Some(flag),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn as_number(self) -> Option<Number> {
        match self.shape() {
            Shape::Number(number) => Some(number),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn as_integer<T: TryFrom<i128>>(self) -> Option<T> {
        self.as_number()?.exact_integer()?.try_into().ok()
    }

    /// An integer that fits. `30.0` is 30.
    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        self.as_integer()
    }

    /// An integer that fits. `30.0` is 30.
    #[inline]
    pub fn as_u64(self) -> Option<u64> {
        self.as_integer()
    }

    /// Any number, rounded if need be.
    #[inline]
    pub fn as_f64(self) -> Option<f64> {
        self.as_number().map(Number::to_f64)
    }

    /// Whether this is `null`.
    #[inline]
    pub fn is_null(self) -> bool {
        matches!(self.0[0], Node::Static(StaticNode::Null))
    }

    /// Whether this is an object.
    #[inline]
    pub fn is_object(self) -> bool {
        matches!(self.0[0], Node::Object { .. })
    }

    /// Whether this is an array.
    #[inline]
    pub fn is_array(self) -> bool {
        matches!(self.0[0], Node::Array { .. })
    }

    /// An owned copy.
    pub fn to_value(self) -> Value {
        serde_json::to_value(self).expect("JSON serializes")
    }

    /// Deserializes a `T`. `30.0` reads as an integer; a number that does not fit its type is a
    /// fault, with its pointer.
    #[inline]
    pub fn read<T: Deserialize<'a>>(self) -> Result<T, Fault> {
        T::deserialize(Reader(self))
    }

    /// Deserializes a `T` from this object, less the members named in `skipped`.
    pub fn read_without<T: Deserialize<'a>>(self, skipped: &[String]) -> Result<T, Fault> {
        if !self.is_object() {
            return self.read();
        }
        T::deserialize(MapAccessDeserializer::new(Object::new(self, skipped)))
    }
}

#[derive(Clone)]
pub(super) struct Items<'a>(pub(super) &'a [Node<'a>]);

impl<'a> Iterator for Items<'a> {
    type Item = Json<'a>;

    #[inline]
    fn next(&mut self) -> Option<Json<'a>> {
        let inside = match self.0.first()? {
            Node::Object { count, .. } | Node::Array { count, .. } => *count,
            _ => 0,
        };
        let (item, rest) = self.0.split_at_checked(inside + 1)?;
        self.0 = rest;
        Some(Json(item))
    }
}

#[derive(Clone)]
pub(super) struct Members<'a>(&'a [Node<'a>]);

impl<'a> Iterator for Members<'a> {
    type Item = (&'a str, Json<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let [Node::String(key), rest @ ..] = self.0 else {
            return None;
        };
        let mut rest = Items(rest);
        let value = rest.next()?;
        self.0 = rest.0;
        Some((key, value))
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.shape() {
            Shape::Null => serializer.serialize_unit(),
            Shape::Bool(flag) => serializer.serialize_bool(flag),
            Shape::Number(Number::Signed(number)) => serializer.serialize_i64(number),
            Shape::Number(Number::Unsigned(number)) => serializer.serialize_u64(number),
            Shape::Number(Number::Float(number)) => serializer.serialize_f64(number),
            Shape::String(text) => serializer.serialize_str(text),
            Shape::Array(_) => serializer.collect_seq(self.items()),
            Shape::Object(_) => serializer.collect_map(self.members()),
        }
    }
}

impl fmt::Debug for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
