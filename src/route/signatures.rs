//! The signatures that a completer, a lister or an authorizer can have.
//!
//! Their impls would overlap, so each has a marker type, which the compiler infers.

use std::any::Any;
use std::fmt::Display;
use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::handler::on_own_thread;
use crate::ToolError;

type Pending<'a, Out> = BoxFuture<'a, Result<Out, ToolError>>;
pub type Erased<In, Out> = Box<dyn Fn(In) -> Pending<'static, Out> + Send + Sync>;

/// A function from `In` to `Out`, async or plain. A method is bound to `State`.
#[diagnostic::on_unimplemented(
    message = "this function must take one `{In}` and return `{Out}`",
    label = "has another signature",
    note = "it may be a plain `fn`, or an `async fn` whose future is `Send`; a method takes `&self` first, and is named `Self::method`",
    note = "a completer or a lister may also return a `Result` whose error is `Display`"
)]
pub trait Hook<State, In, Out, Marker>: Send + Sync + 'static {
    fn bind(self, state: &State) -> Erased<In, Out>;
}

/// What a hook can return in place of `Out`.
pub trait Returned<Out> {
    fn into_result(self) -> Result<Out, ToolError>;
}

impl Returned<bool> for bool {
    fn into_result(self) -> Result<bool, ToolError> {
        Ok(self)
    }
}

impl<T> Returned<Vec<T>> for Vec<T> {
    fn into_result(self) -> Result<Vec<T>, ToolError> {
        Ok(self)
    }
}

impl<T, E: Display + Any> Returned<Vec<T>> for Result<Vec<T>, E> {
    fn into_result(self) -> Result<Vec<T>, ToolError> {
        self.map_err(|error| {
            (&error as &dyn Any)
                .downcast_ref()
                .cloned()
                .unwrap_or_else(|| ToolError::new(error))
        })
    }
}

pub struct Async;
pub struct Plain;
pub struct Method<Marker>(Marker);

#[diagnostic::do_not_recommend]
impl<F, R, State, In, Out> Hook<State, In, Out, Async> for F
where
    F: Fn(In) -> R + Send + Sync + 'static,
    R: Future<Output: Returned<Out>> + Send + 'static,
{
    fn bind(self, _state: &State) -> Erased<In, Out> {
        Box::new(move |input| {
            let returned = self(input);
            Box::pin(async move { returned.await.into_result() })
        })
    }
}

#[diagnostic::do_not_recommend]
impl<F, R, State, In, Out> Hook<State, In, Out, Plain> for F
where
    F: Fn(In) -> R + Send + Sync + 'static,
    R: Returned<Out>,
    In: Send + 'static,
    Out: Send + 'static,
{
    fn bind(self, _state: &State) -> Erased<In, Out> {
        blocking(Arc::new(move |input| self(input).into_result()))
    }
}

#[diagnostic::do_not_recommend]
impl<F, S, In, Out> Hook<Arc<S>, In, Out, Method<Async>> for F
where
    F: for<'a> AsyncMethod<'a, S, In, Out> + Send + Sync + 'static,
    S: Send + Sync + 'static,
    In: Send + 'static,
{
    fn bind(self, state: &Arc<S>) -> Erased<In, Out> {
        let bound = Arc::new((self, Arc::clone(state)));
        Box::new(move |input| {
            let bound = Arc::clone(&bound);
            Box::pin(async move { bound.0.start(&bound.1, input).await })
        })
    }
}

#[diagnostic::do_not_recommend]
impl<F, R, S, In, Out> Hook<Arc<S>, In, Out, Method<Plain>> for F
where
    F: Fn(&S, In) -> R + Send + Sync + 'static,
    R: Returned<Out>,
    S: Send + Sync + 'static,
    In: Send + 'static,
    Out: Send + 'static,
{
    fn bind(self, state: &Arc<S>) -> Erased<In, Out> {
        let state = Arc::clone(state);
        blocking(Arc::new(move |input| self(&state, input).into_result()))
    }
}

/// Its future borrows the state, and an `AsyncFn` bound cannot say that it is `Send`.
pub trait AsyncMethod<'a, S, In, Out> {
    fn start(&self, state: &'a S, input: In) -> Pending<'a, Out>;
}

impl<'a, F, R, S: 'a, In, Out> AsyncMethod<'a, S, In, Out> for F
where
    F: Fn(&'a S, In) -> R,
    R: Future<Output: Returned<Out>> + Send + 'a,
{
    fn start(&self, state: &'a S, input: In) -> Pending<'a, Out> {
        let returned = self(state, input);
        Box::pin(async move { returned.await.into_result() })
    }
}

/// Each call gets a thread that may block.
fn blocking<In: Send + 'static, Out: Send + 'static>(
    function: Arc<dyn Fn(In) -> Result<Out, ToolError> + Send + Sync>,
) -> Erased<In, Out> {
    Box::new(move |input| {
        let function = Arc::clone(&function);
        Box::pin(on_own_thread(Box::new(move || function(input))))
    })
}
