//! Streamable HTTP, for both eras on one endpoint.

mod body;
mod cors;
mod listener;
mod post;
mod service;
mod sessions;
mod settings;

pub use body::HttpBody;
pub(crate) use listener::{bind, serve};
pub use service::HttpService;
pub(crate) use settings::HttpSettings;

type HttpResponse = http::Response<HttpBody>;
