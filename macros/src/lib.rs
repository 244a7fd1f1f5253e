//! The attribute macros of mcpwright. Use them through that crate.

mod default;
mod errors;
mod function;
mod keywords;
mod literal;
mod options;
mod required;
mod routes;
mod scope;
mod serde;
mod server;
mod tokens;
mod types;

use proc_macro::TokenStream;

use function::Kind;

/// Derives `Serialize`, `Deserialize` and `JsonSchema`, and reads `#[schema(…)]`.
///
/// All of serde's attributes work. Doc comments become descriptions.
///
/// `#[schema(…)]`, here and on a parameter, takes:
///
/// | For | Options |
/// | --- | --- |
/// | Numbers | `minimum`, `maximum`, `exclusive_minimum`, `exclusive_maximum`, `multiple_of` |
/// | Strings | `min_length`, `max_length`, `pattern`, `format`, `content_encoding`, `content_media_type` |
/// | Lists | `min_items`, `max_items`, `unique_items`, `items(…)` |
/// | Maps | `min_properties`, `max_properties` |
/// | Any type | `enum`, `const`, `title`, `description`, `examples`, `deprecated`, `read_only`, `write_only` |
/// | A named field or a parameter | `default`, `rename`, `flatten`, `header`, `not_secret` |
///
/// ```
/// # use mcpwright::prelude::*;
/// #[mcp_type]
/// struct Page {
///     /// How many notes to return.
///     #[schema(minimum = 1, maximum = 100, default = 20)]
///     limit: u32,
///     cursor: Option<String>,
/// }
/// ```
#[proc_macro_attribute]
pub fn mcp_type(arguments: TokenStream, item: TokenStream) -> TokenStream {
    types::expand(arguments.into(), item.into()).into()
}

/// Makes a function a tool. Its parameters give the input schema, and its return type the output's.
///
/// | Option | Meaning |
/// | --- | --- |
/// | `name`, `title`, `description` | By default the function's name, none, and its doc comment |
/// | `icon`, `meta` | A URL or a list of them; an object for `_meta` |
/// | `scopes = ["a"]` | Only for callers who hold these |
/// | `read_only`, `destructive`, `idempotent`, `open_world` | Hints; each also takes `= false` |
/// | `timeout = "30s"` | Fails a call that runs for longer |
/// | `task = "optional"` or `"required"` | Runs as a task |
///
/// A parameter takes a doc comment, and `#[schema(…)]` or `#[ask(question)]`.
///
/// ```
/// # use mcpwright::prelude::*;
/// /// Counts the words of a text.
/// #[mcp_tool(read_only)]
/// fn count_words(#[schema(min_length = 1)] text: &str) -> usize {
///     text.split_whitespace().count()
/// }
/// assert_eq!(count_words("It stays a function"), 4);
/// ```
#[proc_macro_attribute]
pub fn mcp_tool(arguments: TokenStream, item: TokenStream) -> TokenStream {
    function::expand(Kind::Tool, arguments.into(), item.into()).into()
}

/// Makes a function a resource, or a resource template whose variables are its parameters.
///
/// | Option | Meaning |
/// | --- | --- |
/// | `uri` | A URI, or an RFC 6570 template. Required |
/// | `name`, `title`, `description`, `icon`, `meta`, `scopes` | As for a tool |
/// | `mime_type`, `size` | What it holds |
/// | `audience = ["user"]`, `priority = 0.5`, `last_modified` | Its annotations |
/// | `cache_ttl = "5m"`, `cache_public` | How long a client may reuse it, and whether callers may share it |
/// | `list = function` | A `fn(Context) -> Vec<Resource>` |
/// | `authorize = function` | A `fn(Access) -> bool` |
///
/// A parameter also takes `#[complete(function)]`, a `fn(Completion) -> Vec<String>`.
/// Each may be async, and a lister or a completer may return a `Result`.
/// In an `#[mcp_server]` block, a function written as `Self::method` also gets `&self`.
///
/// ```
/// # use mcpwright::prelude::*;
/// /// One note, as Markdown.
/// #[mcp_resource(uri = "notes://{id}", mime_type = "text/markdown")]
/// fn note(id: usize) -> Option<&'static str> {
///     ["Buy *milk*", "Water the plants"].get(id).copied()
/// }
/// ```
#[proc_macro_attribute]
pub fn mcp_resource(arguments: TokenStream, item: TokenStream) -> TokenStream {
    function::expand(Kind::Resource, arguments.into(), item.into()).into()
}

/// Makes a function a prompt. Its arguments are parsed from strings into its parameters.
///
/// The options are `name`, `title`, `description`, `icon`, `meta` and `scopes`, as for a tool.
/// A parameter also takes `#[complete(function)]`, as for a resource.
///
/// ```
/// # use mcpwright::prelude::*;
/// /// Reviews code.
/// #[mcp_prompt]
/// fn review(code: &str, #[schema(default = 5)] findings: u8) -> String {
///     format!("Name up to {findings} faults in:\n{code}")
/// }
/// ```
#[proc_macro_attribute]
pub fn mcp_prompt(arguments: TokenStream, item: TokenStream) -> TokenStream {
    function::expand(Kind::Prompt, arguments.into(), item.into()).into()
}

/// Makes the annotated methods of an `impl` block routes that share one value of its type.
///
/// Pass that value, or an `Arc` of it, to `Server::with`.
///
/// ```
/// # use mcpwright::prelude::*;
/// struct Greeter(String);
///
/// #[mcp_server]
/// impl Greeter {
///     /// Greets someone.
///     #[mcp_tool]
///     fn greet(&self, name: &str) -> String {
///         format!("{}, {name}!", self.0)
///     }
/// }
/// Server::new("greeter", "1.0.0").with(Greeter("Hello".into()));
/// ```
#[proc_macro_attribute]
pub fn mcp_server(arguments: TokenStream, item: TokenStream) -> TokenStream {
    server::expand(arguments.into(), item.into()).into()
}

/// The routes of annotated functions, in this order, for `Server::with`.
///
/// Name each function by the path where it is defined, not through a `use`. An entry takes `#[cfg]`.
///
/// ```
/// # use mcpwright::prelude::*;
/// #[mcp_tool]
/// fn ping() {}
///
/// let server = Server::new("pinger", "1.0.0").with(routes![ping]);
/// assert_eq!(server.contract().unwrap()["tools"][0]["name"], "ping");
/// ```
#[proc_macro]
pub fn routes(functions: TokenStream) -> TokenStream {
    routes::expand(functions.into()).into()
}

#[doc(hidden)]
#[proc_macro_derive(ScopedJsonSchema, attributes(schemars, serde, validate, garde))]
pub fn scoped_json_schema(item: TokenStream) -> TokenStream {
    scope::derive_json_schema(item.into()).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn discard(_arguments: TokenStream, _item: TokenStream) -> TokenStream {
    TokenStream::new()
}
