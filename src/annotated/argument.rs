//! Reading one parameter of an annotated function from a call.

use std::path::{Path, PathBuf};

use mcpwright_contract::schema::Fault;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::parameters::Layout;
use crate::ask::{Asks, Halt};
use crate::derive::deriver::{Describe, describe};
use crate::derive::presence::{Missing, Present};
use crate::route::Call;
use crate::{Context, FromAnswer, Task};

/// A type that a parameter can have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a call's arguments",
    label = "needs `Deserialize` and `JsonSchema`",
    note = "put `#[mcp_type]` on the type, or `#[ask(…)]` on the parameter if it is the answer to a question"
)]
pub trait Argument: Sized {
    /// What the function must be for it to have such a parameter.
    type Needs;
    /// `None` for what the server provides.
    const SENT: Option<Sent>;

    fn read(inputs: Inputs<'_>, name: &str) -> Result<Self, Fault>;
}

/// A type that the client sends.
#[derive(Clone, Copy)]
pub struct Sent {
    pub(super) describe: Describe,
    pub(super) is_optional: fn() -> bool,
}

pub struct AnyFunction;
pub struct RequiredTask;

#[diagnostic::on_unimplemented(
    message = "only a tool that always runs as a task can have a `Task` parameter",
    label = "this tool may not be able to wait",
    note = "write `#[mcp_tool(task = \"required\")]`, or ask with `#[ask(…)]` parameters"
)]
pub trait OutsideTasks {}

#[diagnostic::do_not_recommend]
impl OutsideTasks for AnyFunction {}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned + JsonSchema> Argument for T {
    type Needs = AnyFunction;
    const SENT: Option<Sent> = Some(Sent {
        describe: describe::<T>,
        is_optional: || T::deserialize(Missing).is_ok(),
    });

    fn read(inputs: Inputs<'_>, name: &str) -> Result<Self, Fault> {
        match inputs.call.arguments().get(name) {
            Some(value) => value.read().map_err(|fault| fault.under(name)),
            None => T::deserialize(Missing).map_err(|_| missing(name)),
        }
    }
}

#[diagnostic::do_not_recommend]
impl Argument for Context {
    type Needs = AnyFunction;
    const SENT: Option<Sent> = None;

    fn read(inputs: Inputs<'_>, _name: &str) -> Result<Self, Fault> {
        Ok(inputs.call.context())
    }
}

#[diagnostic::do_not_recommend]
impl Argument for Task {
    type Needs = RequiredTask;
    const SENT: Option<Sent> = None;

    fn read(inputs: Inputs<'_>, _name: &str) -> Result<Self, Fault> {
        Ok(Task::of(inputs.call.context()))
    }
}

#[cold]
fn missing(name: &str) -> Fault {
    Fault::new("", "is required").under(name)
}

#[diagnostic::on_unimplemented(
    message = "an argument of type `{Self}` needs a name",
    label = "only a `Context` or a `Task` can go without one",
    note = "write a plain name for this parameter, or `#[schema(flatten)]` to make its fields the arguments"
)]
pub trait Nameless {}

#[diagnostic::do_not_recommend]
impl Nameless for Context {}
#[diagnostic::do_not_recommend]
impl Nameless for Task {}

#[diagnostic::on_unimplemented(
    message = "this parameter is not a variable of the resource's `uri`",
    label = "only a `Context` can come from elsewhere",
    note = "write its name in the `uri` between braces, or remove the parameter"
)]
pub trait OutsideUri {}

#[diagnostic::do_not_recommend]
impl OutsideUri for Context {}

pub fn nameless<T: Nameless>() {}
pub fn outside_uri<T: OutsideUri>() {}

#[diagnostic::on_unimplemented(
    message = "this parameter's type is not the answer to a `{Self}`",
    label = "its question gives another type",
    note = "`Confirm` gives `Confirmed`, or `Answer<Confirmed>` if the body should run after a no",
    note = "`Form` gives a flat `#[mcp_type]` struct, `RawForm` gives `FormValues`, `OpenUrl` gives `UrlAccepted`, `Sample` gives `Sampled`, and `ListRoots` gives `Roots`"
)]
pub trait Question<Expected> {
    fn into_expected(self) -> Expected;
}

#[diagnostic::do_not_recommend]
impl<Q> Question<Q> for Q {
    fn into_expected(self) -> Q {
        self
    }
}

/// [`Asks::pose`], without naming `T::Question`: for a `T` that is no answer, the compiler would
/// report each trait that the projection needs as an error of its own.
#[inline]
pub fn pose<T: FromAnswer<Question = Q>, Q>(
    asks: &mut Asks,
    key: &str,
    is_fixed: bool,
    question: impl Question<Q>,
) -> Result<Option<T>, Halt> {
    asks.pose(key, is_fixed, question.into_expected())
}

/// What a parameter of type `&Self` is read as.
pub trait Lend {
    type Owned;
}

impl<T> Lend for T {
    type Owned = T;
}
impl Lend for str {
    type Owned = String;
}
impl Lend for Path {
    type Owned = PathBuf;
}
impl<T> Lend for [T] {
    type Owned = Vec<T>;
}

/// One call, as a derived handler sees it.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub(super) call: Call<'a>,
    pub(super) layout: &'a Layout,
}

impl Inputs<'_> {
    pub fn read<T: Argument<Needs: OutsideTasks>>(self, name: &str) -> Result<T, Fault> {
        T::read(self, name)
    }

    pub fn read_in_task<T: Argument>(self, name: &str) -> Result<T, Fault> {
        T::read(self, name)
    }

    pub fn has(self, name: &str) -> bool {
        self.call.arguments().get(name).is_some()
    }

    /// Reads a `#[schema(flatten)]` parameter from the arguments that belong to no other.
    pub fn read_flattened<T: Argument + DeserializeOwned>(self, name: &str) -> Result<T, Fault> {
        let arguments = self.call.arguments();
        let share = self.layout.share(name).ok_or_else(|| missing(name))?;
        let is_absent = !arguments.members().any(|(key, _)| share.includes(key));
        match is_absent.then(|| T::deserialize(Missing)) {
            Some(Ok(none)) => Ok(none),
            _ => arguments
                .read_without(&share.others)
                .map(|Present(value)| value),
        }
    }

    /// Whether a tool's value goes under `result`.
    pub fn wraps_result(self) -> bool {
        self.layout.wraps_result
    }
}
