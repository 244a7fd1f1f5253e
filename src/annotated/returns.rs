//! From what an annotated function returns to what is sent.
//!
//! Plain impls for these cases would overlap. So each case is a trait with the same method, on a
//! [`Shape`] behind one more reference than the next, and the first that applies is called. The
//! last case of each kind applies to every type, and has its bound on the method: that is what
//! lets the compiler name the missing trait.

use std::borrow::Cow;
use std::fmt::Display;
use std::marker::PhantomData;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::content::Output;
use crate::derive::deriver::{Describe, describe};
use crate::{Content, IntoContents, PromptResult, ResourceContents, ToolError, ToolResult};

pub struct Shape<T>(PhantomData<fn() -> T>);

impl<T> Shape<T> {
    pub const NEW: Self = Self(PhantomData);

    pub fn of(_value: &T) -> Self {
        Self::NEW
    }
}

/// Any `Result` is matched before other types, or one whose error is not `Display` would be sent
/// as the success `{"Err": …}`.
pub trait ResultWithCauses<T, E: Into<ToolError>> {
    fn __success(&self, value: Result<T, E>) -> Result<T, ToolError> {
        value.map_err(E::into)
    }
}
impl<T, E: Into<ToolError>> ResultWithCauses<T, E> for &&Shape<Result<T, E>> {}

pub trait AnyResult<T, E> {
    fn __success(&self, value: Result<T, E>) -> Result<T, ToolError>
    where
        E: Failure,
    {
        value.map_err(E::into_error)
    }

    fn __success_shape(&self) -> Shape<T> {
        Shape::NEW
    }
}
impl<T, E> AnyResult<T, E> for &Shape<Result<T, E>> {}

pub trait NoResult<T> {
    fn __success(&self, value: T) -> Result<T, ToolError> {
        Ok(value)
    }

    fn __success_shape(&self) -> Shape<T> {
        Shape::NEW
    }
}
impl<T> NoResult<T> for Shape<T> {}

#[diagnostic::on_unimplemented(
    message = "the error type `{Self}` has no message for the caller",
    label = "its error needs `Display`",
    note = "return `Result<T, ToolError>`, or implement `Display` for the error"
)]
pub trait Failure {
    fn into_error(self) -> ToolError;
}

#[diagnostic::do_not_recommend]
impl<E: Display> Failure for E {
    fn into_error(self) -> ToolError {
        ToolError::new(self)
    }
}

/// What a tool sends as content, with no output schema.
pub trait Unstructured {
    fn into_result(self) -> ToolResult;
}

macro_rules! unstructured {
    ($convert:expr => $($from:ty),*) => {$(
        impl Unstructured for $from {
            fn into_result(self) -> ToolResult {
                $convert(self).into()
            }
        }
    )*};
}

unstructured!(std::convert::identity => (), String, &str, Content, Vec<Content>, ToolResult);
unstructured!(|text: Self| text.to_string() => &String, Cow<'_, str>, Box<str>, Arc<str>);

impl<const N: usize> Unstructured for [Content; N] {
    fn into_result(self) -> ToolResult {
        Vec::from(self).into()
    }
}

#[diagnostic::on_unimplemented(
    message = "a tool cannot return `{Self}`",
    label = "needs `Serialize` and `JsonSchema`",
    note = "put `#[mcp_type]` on the type, or return a `String`, a `Content` or a `ToolResult`"
)]
pub trait Structured {
    fn to_result(&self, wraps: bool) -> ToolResult;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema> Structured for T {
    fn to_result(&self, wraps: bool) -> ToolResult {
        #[derive(Serialize)]
        struct Wrapped<T> {
            result: T,
        }
        match wraps {
            true => ToolResult::structured(&Wrapped { result: self }),
            false => ToolResult::structured(self),
        }
    }
}

pub trait ToolContent<T: Unstructured> {
    fn __tool(&self, value: T, _wraps: bool) -> Result<Output, ToolError> {
        Ok(Output::Tool(value.into_result()))
    }

    fn __schema(&self) -> Option<Describe> {
        None
    }
}
impl<T: Unstructured> ToolContent<T> for &&Shape<T> {}

pub trait ToolSchema<T: JsonSchema> {
    fn __schema(&self) -> Option<Describe> {
        Some(describe::<T>)
    }
}
impl<T: JsonSchema> ToolSchema<T> for &Shape<T> {}

pub trait ResourceContent<T: IntoContents> {
    fn __resource(&self, value: T) -> Result<Output, ToolError> {
        Ok(Output::Resource(value.into_contents()))
    }
}
impl<T: IntoContents> ResourceContent<T> for &&Shape<T> {}

pub trait OptionalJson<T> {
    fn __resource(&self, value: Option<T>) -> Result<Output, ToolError>
    where
        T: JsonContents,
    {
        value.map_or(Ok(Output::Resource(Vec::new())), |value| value.to_output())
    }
}
impl<T> OptionalJson<T> for &Shape<Option<T>> {}

#[diagnostic::on_unimplemented(
    message = "a resource cannot return `{Self}`",
    label = "needs `Serialize`",
    note = "put `#[mcp_type]` on the type, or return a `String`, a `Vec<u8>` or `ResourceContents`"
)]
pub trait JsonContents {
    fn to_output(&self) -> Result<Output, ToolError>;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize> JsonContents for T {
    fn to_output(&self) -> Result<Output, ToolError> {
        Ok(Output::Resource(vec![ResourceContents::json(self)?]))
    }
}

#[diagnostic::on_unimplemented(
    message = "a prompt cannot return `{Self}`",
    label = "not a message",
    note = "return a `String`, a `Content`, a `Message`, a `Vec<Message>` or a `PromptResult`"
)]
pub trait Messages {
    fn into_result(self) -> PromptResult;
}

#[diagnostic::do_not_recommend]
impl<T: Into<PromptResult>> Messages for T {
    fn into_result(self) -> PromptResult {
        self.into()
    }
}

pub trait AnyValue<T> {
    fn __tool(&self, value: T, wraps: bool) -> Result<Output, ToolError>
    where
        T: Structured,
    {
        Ok(Output::Tool(value.to_result(wraps)))
    }

    fn __schema(&self) -> Option<Describe> {
        None
    }

    fn __resource(&self, value: T) -> Result<Output, ToolError>
    where
        T: JsonContents,
    {
        value.to_output()
    }

    fn __prompt(&self, value: T) -> Result<Output, ToolError>
    where
        T: Messages,
    {
        Ok(Output::Prompt(value.into_result()))
    }
}
impl<T> AnyValue<T> for Shape<T> {}

/// The cases, without their names, which could hide those of the user.
pub mod cases {
    pub use super::{
        AnyResult as _, AnyValue as _, NoResult as _, OptionalJson as _, ResourceContent as _,
        ResultWithCauses as _, ToolContent as _, ToolSchema as _,
    };
}
