//! The JSON types of common Rust types, so that a constraint on the wrong one fails to compile.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum JsonType {
    Boolean,
    Number,
    String,
    Array,
    Object,
}

pub trait Known {
    const TYPE: JsonType;
}

/// `Probe::<T>::TYPE` is the inherent constant if `T` is `Known`, and [`Unknown`]'s if not.
pub struct Probe<T: ?Sized>(PhantomData<T>);

impl<T: Known + ?Sized> Probe<T> {
    pub const TYPE: Option<JsonType> = Some(T::TYPE);
}

impl<T> Probe<Option<Option<T>>> {
    pub const IS_DOUBLE_OPTION: bool = true;
}

pub trait Unknown {
    const TYPE: Option<JsonType> = None;
    const IS_DOUBLE_OPTION: bool = false;
}

impl<T: ?Sized> Unknown for Probe<T> {}

impl JsonType {
    /// Whether a Rust type that a [`Probe`] described may be of this JSON type.
    pub const fn may_be(self, probed: Option<JsonType>) -> bool {
        match probed {
            Some(found) => found as u8 == self as u8,
            None => true,
        }
    }
}

macro_rules! known {
    ($json:expr => $($(#[$($generics:tt)*])? $rust:ty),*) => {
        $(impl<$($($generics)*)?> Known for $rust {
            const TYPE: JsonType = $json;
        })*
    };
}

known!(JsonType::Boolean => bool);
known!(JsonType::Number => u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);
known!(JsonType::String => String, str, char, PathBuf, Cow<'_, str>);
known!(JsonType::Array => #[T] Vec<T>, #[T] [T], #[T] VecDeque<T>, #[T] BTreeSet<T>);
known!(JsonType::Array => #[T, S] HashSet<T, S>, #[T, const N: usize] [T; N]);
known!(JsonType::Object => #[K, V] BTreeMap<K, V>, #[K, V, S] HashMap<K, V, S>);
known!(T::TYPE => #[T: Known] Option<T>, #[T: Known + ?Sized] Box<T>, #[T: Known + ?Sized] Arc<T>);
