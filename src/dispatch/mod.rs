//! Takes a parsed message from any transport, and produces its response.

mod calls;
mod completion;
mod exchange;
mod invocation;
mod lifecycle;
mod lists;
pub(crate) mod mirrored;
mod stream;
mod subscriptions;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use futures_util::future::{BoxFuture, join_all};
use http::StatusCode;
use mcpwright_contract::json::{Document, Json};

pub(crate) use exchange::Exchange;
pub(crate) use stream::Stream;

use crate::connection::Link;
use crate::hub::Event;
use crate::protocol::{
    Body, Conclusion, Envelope, Message, Method, Preamble, Reply, RequestId, RpcError,
};
use crate::state::Core;
use crate::token::Token;
use crate::{Context, Kind, Revision, Route, task};

/// A batch is answered as one message, so its length bounds what one line can make the server hold.
const LONGEST_BATCH: usize = 100;

pub(crate) enum Accepted {
    /// A notification or a response: nothing goes back.
    Silent,
    Ready(Response),
    Running(Exchange),
}

pub(crate) enum Response {
    Single(Reply),
    Batch(Vec<Response>),
}

/// How far a method got without waiting.
pub(crate) enum Step {
    Done(Body),
    /// The rest, and the route whose handler it runs.
    Later(BoxFuture<'static, Conclusion>, Option<Arc<Route>>),
}

impl Step {
    pub fn later(rest: impl Future<Output = Conclusion> + Send + 'static) -> Self {
        Self::Later(Box::pin(rest), None)
    }
}

impl Accepted {
    pub fn error(id: Option<RequestId>, error: RpcError) -> Self {
        Self::Ready(Response::Single(Reply::error(id, error)))
    }

    pub async fn response(self) -> Option<Response> {
        match self {
            Self::Silent => None,
            Self::Ready(response) => Some(response),
            Self::Running(exchange) => exchange.response.await,
        }
    }
}

impl Response {
    pub fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Single(reply) => reply.write(out),
            Self::Batch(responses) => {
                for (index, response) in responses.into_iter().enumerate() {
                    out.push(if index == 0 { b'[' } else { b',' });
                    response.write(out);
                }
                out.push(b']');
            }
        }
    }
}

pub(crate) fn parse(core: &Core, bytes: Vec<u8>) -> Result<Document, RpcError> {
    Document::parse(bytes, core.limits().depth).map_err(RpcError::parse)
}

/// Whether a message is a greeting or a fixed list, which takes no waiting and none of the author's code.
pub(crate) fn is_introductory(message: Json<'_>) -> bool {
    let method = message.get("method").and_then(Json::as_str);
    method == Some("notifications/initialized")
        || matches!(
            method.map(Method::parse),
            Some(
                Method::Initialize
                    | Method::Discover
                    | Method::Ping
                    | Method::ListTools
                    | Method::ListPrompts
                    | Method::ListTemplates
            )
        )
}

/// Routes a message and checks its arguments. No handler runs until the exchange is polled.
pub(crate) fn accept(core: &Arc<Core>, link: Link, document: Document) -> Accepted {
    if document.root().is_array()
        && link
            .session()
            .is_some_and(|session| session.preamble.revision.has_batches())
    {
        return accept_batch(core, &link, document.root());
    }
    match Message::read(document.root()) {
        Message::Request(id, envelope) => {
            let method = Method::parse(envelope.method);
            match preamble(&link, method, envelope) {
                Ok(preamble) => accept_request(Context::new(
                    core.clone(),
                    document,
                    id,
                    method,
                    preamble,
                    link,
                )),
                Err(error) => Accepted::error(Some(id), error),
            }
        }
        Message::Notification(Envelope {
            method: "notifications/cancelled",
            params,
        }) => {
            let request = params.get("requestId").and_then(RequestId::read);
            forward(core, &link, |connection| {
                Some(Event::Cancelled {
                    connection,
                    request: request?,
                })
            })
        }
        // Roots are asked for afresh on every call, so even their change needs no action.
        Message::Notification(_) => Accepted::Silent,
        Message::Response(Some(RequestId::Text(id)), result) => {
            forward(core, &link, |connection| {
                Some(Event::Answered {
                    connection,
                    question: Token::parse(&id)?,
                    result: result.map(Json::to_value),
                })
            })
        }
        Message::Response(..) => Accepted::Silent,
        Message::Invalid(id, error) => Accepted::error(id, error),
    }
}

fn accept_batch(core: &Arc<Core>, link: &Link, batch: Json<'_>) -> Accepted {
    if !(1..=LONGEST_BATCH).contains(&batch.items().count()) {
        return Accepted::error(
            None,
            RpcError::invalid_request(format_args!(
                "a batch holds from 1 to {LONGEST_BATCH} messages"
            )),
        );
    }
    let accept_item = |item: Json<'_>| match item.get("method").and_then(Json::as_str) {
        _ if item.is_array() => Accepted::error(
            None,
            RpcError::invalid_request("a batch cannot hold a batch"),
        ),
        Some("initialize") => Accepted::error(
            item.get("id").and_then(RequestId::read),
            RpcError::invalid_request("`initialize` cannot be in a batch"),
        ),
        // Through text, not a `Value`, which would hide a duplicated key from the checks.
        _ => match serde_json::to_vec(&item)
            .map_err(RpcError::parse)
            .and_then(|bytes| parse(core, bytes))
        {
            Ok(document) => accept(core, link.clone(), document),
            Err(error) => Accepted::error(None, error),
        },
    };
    let accepted: Vec<_> = batch
        .items()
        .map(accept_item)
        .filter(|accepted| !matches!(accepted, Accepted::Silent))
        .collect();
    if accepted.is_empty() {
        return Accepted::Silent;
    }
    let response = Box::pin(async move {
        let responses: Vec<_> = join_all(accepted.into_iter().map(Accepted::response))
            .await
            .into_iter()
            .flatten()
            .collect();
        (!responses.is_empty()).then_some(Response::Batch(responses))
    });
    Accepted::Running(Exchange {
        response,
        route: None,
    })
}

/// Passes a cancellation or an answer to the call that it is for, in whichever process that runs.
fn forward(core: &Arc<Core>, link: &Link, event: impl FnOnce(Token) -> Option<Event>) -> Accepted {
    if let Some(connection) = &link.connection
        && let Some(event) = event(connection.id)
        && !core.hub().deliver(&event)
        && connection.is_stored
    {
        let core = core.clone();
        let response = Box::pin(async move {
            let error = RpcError::from(core.publish(event).await.err()?)
                .with_status(StatusCode::SERVICE_UNAVAILABLE);
            Some(Response::Single(Reply::error(None, error)))
        });
        return Accepted::Running(Exchange {
            response,
            route: None,
        });
    }
    Accepted::Silent
}

/// A request that names a stateless revision stands alone. Any other follows its connection's handshake.
fn preamble(link: &Link, method: Method, envelope: Envelope<'_>) -> Result<Preamble, RpcError> {
    let meta = envelope.params.get("_meta").unwrap_or(Json::EMPTY_OBJECT);
    if link.connection.is_none() || envelope.is_stateless() {
        return Preamble::read(meta);
    }
    match link.session() {
        Some(session) => Ok(session.preamble),
        None if matches!(method, Method::Initialize | Method::Ping) => Ok(Preamble::handshake(
            Revision::V2025_11_25,
            Json::EMPTY_OBJECT,
        )),
        None => Preamble::read(meta),
    }
}

pub(crate) fn accept_request(context: Context) -> Accepted {
    let span = exchange::span(&context);
    // Reading the arguments runs the user's `Deserialize` impls.
    let step = span.in_scope(|| {
        catch_unwind(AssertUnwindSafe(|| begin(&context)))
            .unwrap_or_else(|panic| Err(context.panicked(&*panic)))
    });
    match step {
        Ok(Step::Later(rest, route)) => Exchange::admit(context, rest, route, span),
        Ok(Step::Done(body)) => Accepted::Ready(exchange::conclude(&context, Ok(body), &span)),
        Err(error) => Accepted::Ready(exchange::conclude(&context, Err(error), &span)),
    }
}

fn begin(context: &Context) -> Result<Step, RpcError> {
    if context.server().is_stopping() {
        return Err(RpcError::refused(
            StatusCode::SERVICE_UNAVAILABLE,
            "The server is shutting down",
        ));
    }
    let method = context.0.method;
    if !method.exists_in(context.revision()) || !lifecycle::is_offered(context.core(), method) {
        return Err(RpcError::unknown_method(context.method()));
    }
    match method {
        Method::CallTool => calls::call_tool(context),
        Method::GetPrompt => calls::get_prompt(context),
        Method::ReadResource => calls::read_resource(context),
        Method::ListTools => lists::list(context, Kind::Tool).map(Step::Done),
        Method::ListPrompts => lists::list(context, Kind::Prompt).map(Step::Done),
        Method::ListTemplates => lists::list_templates(context).map(Step::Done),
        Method::ListResources => Ok(Step::later(lists::list_resources(context.clone()))),
        Method::Complete => Ok(Step::later(completion::complete(context.clone()))),
        Method::Initialize => lifecycle::initialize(context).map(Step::Done),
        Method::Discover => Ok(Step::Done(lifecycle::discover(context))),
        Method::Ping => Ok(Step::Done(Body::default())),
        Method::SetLogLevel => Ok(Step::later(lifecycle::set_log_level(context.clone()))),
        Method::Subscribe => Ok(Step::later(subscriptions::subscribe(context.clone(), true))),
        Method::Unsubscribe => Ok(Step::later(subscriptions::subscribe(
            context.clone(),
            false,
        ))),
        Method::Listen => Ok(Step::later(subscriptions::listen(context.clone()))),
        Method::GetTask
        | Method::UpdateTask
        | Method::CancelTask
        | Method::TaskResult
        | Method::ListTasks => Ok(Step::later(task::serve(context.clone()))),
        Method::Unknown => Err(RpcError::unknown_method(context.method())),
    }
}
