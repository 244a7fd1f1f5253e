//! The route of an annotated function.

use mcpwright_contract::schema::Fault;
use mcpwright_contract::uri_template::UriTemplate;
use serde_json::{Value, json};

use super::argument::Inputs;
use super::parameters::{InputSchema, Parameter, input_schema};
use crate::content::Output;
use crate::derive::deriver::{Describe, output_schema};
use crate::derive::docs::without_rustdoc_links;
use crate::derive::keywords::Keywords;
use crate::derive::narrow::with_f32_bounds;
use crate::derive::object::{self, Object};
use crate::route::{Start, Work, route, with_mistakes};
use crate::{Kind, Route, ToolError};

type Handler = Box<dyn Fn(Inputs<'_>) -> Result<Start, Fault> + Send + Sync>;

/// What the macros know of a function. Only data, so that an expansion is little code.
pub struct Function<'a> {
    pub kind: Kind,
    pub docs: &'a str,
    /// The members of its definition that its options give.
    pub members: Keywords<'a>,
    pub parameters: &'a [Parameter<'a>],
    pub output: Option<Describe>,
}

impl Function<'_> {
    pub fn route(
        &self,
        handler: impl Fn(Inputs<'_>) -> Result<Start, Fault> + Send + Sync + 'static,
    ) -> Route {
        self.erased_route(Box::new(handler))
    }

    fn erased_route(&self, handler: Handler) -> Route {
        let InputSchema {
            mut schema,
            mut layout,
            mut mistakes,
        } = input_schema(self.parameters);
        let mut definition = self.definition(&mut mistakes);
        let bounded = with_f32_bounds(&mut schema);
        let unlisted = match self.kind {
            Kind::Tool => {
                object::set(&mut definition, "inputSchema", schema);
                None
            }
            Kind::Prompt => Some(schema),
            Kind::Resource => {
                let uri = definition.get("uriTemplate").or(definition.get("uri"));
                let template = uri.and_then(|uri| UriTemplate::parse(uri.as_str()?).ok());
                mistakes.extend(
                    template
                        .iter()
                        .flat_map(|template| mismatches(template, &schema)),
                );
                Some(schema)
            }
        };
        if let Some(output) = self.output.map(output_schema) {
            layout.wraps_result = output.is_wrapped;
            object::set(&mut definition, "outputSchema", output.schema);
            mistakes.extend(
                output
                    .mistakes
                    .iter()
                    .map(|mistake| format!("in its output, {mistake}")),
            );
        }
        let wraps_result = layout.wraps_result;
        let mut route = route(
            self.kind,
            definition.into(),
            bounded.or(unlisted),
            move |call| {
                handler(Inputs {
                    call,
                    layout: &layout,
                })
            },
        );
        route.wraps_result = wraps_result;
        with_mistakes(route, mistakes)
    }

    fn definition(&self, mistakes: &mut Vec<String>) -> Object {
        let mut definition = Object::new();
        for &(member, value) in self.members.0 {
            match (member, value.to_value()) {
                (_, Err(error)) => mistakes.push(format!("its `{member}` is not JSON: {error}")),
                ("_meta", Ok(meta)) if !meta.is_object() => {
                    mistakes.push(
                        "its `meta` must be an object, as in `json!({\"key\": 1})`".to_owned(),
                    );
                }
                ("icons", Ok(icons)) => object::set(&mut definition, member, icon_list(icons)),
                (_, Ok(value)) => object::set(&mut definition, member, value),
            }
        }
        let docs = without_rustdoc_links(self.docs.trim());
        if !docs.is_empty() && !object::has(&definition, "description") {
            object::set(&mut definition, "description", docs);
        }
        definition
    }
}

/// `icon` takes a URL, a whole icon, or a list of either.
fn icon_list(icons: Value) -> Vec<Value> {
    match icons {
        Value::Array(icons) => icons.into_iter().flat_map(icon_list).collect(),
        Value::String(source) => vec![json!({"src": source})],
        icon => vec![icon],
    }
}

/// Where a template's variables and the parameters' types disagree.
fn mismatches(template: &UriTemplate, schema: &Value) -> Vec<String> {
    let variables = template.variables();
    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
    let mut mistakes = Vec::new();
    for variable in variables {
        let name = &variable.name;
        let mistake = match schema["properties"][name].as_object() {
            None if schema["additionalProperties"] == false => "has no parameter; add one",
            Some(property) if variable.list && !object::admits(property, "array") => {
                "is a list; make its parameter a `Vec`"
            }
            Some(_)
                if variable.optional
                    && !variable.list
                    && required.iter().any(|other| other == name) =>
            {
                "can be left out of a URI; make its parameter an `Option`, or give it a default"
            }
            _ => continue,
        };
        mistakes.push(format!("the variable `{name}` {mistake}"));
    }
    let names = required.iter().filter_map(Value::as_str);
    let strangers = names.filter(|name| !variables.iter().any(|variable| variable.name == *name));
    mistakes
        .extend(strangers.map(|name| {
            format!("`{name}` is not a variable of its `uri`; add `{{{name}}}` there")
        }));
    mistakes
}

/// The compiler quotes this name when a future is not `Send`, so it says what to do.
pub fn hold_only_send_values_across_await(
    body: impl Future<Output = Result<Output, ToolError>> + Send + 'static,
) -> Work {
    Box::pin(body)
}

/// The state of an `#[mcp_server]` block.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has a field that cannot be shared between threads",
    label = "calls run at the same time, and share this state",
    note = "wrap each field that is not `Sync`, such as a database connection or a `Cell`, in a `std::sync::Mutex`; replace an `Rc` with an `Arc`"
)]
pub trait Shared: Send + Sync {}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync> Shared for T {}

/// What `routes!` finds beside an annotated function.
pub struct Entry {
    /// A hash of its kind and its name or URI. Never 0.
    pub id: u64,
    pub route: fn() -> Route,
}

#[diagnostic::on_unimplemented(
    message = "`routes!` takes functions, and this is a method",
    label = "belongs to an `#[mcp_server]` block",
    note = "pass a value of its type to the server, as in `.with(value)`, which adds every method of the block"
)]
pub trait Listed {
    fn route(self) -> Route;
}

#[diagnostic::do_not_recommend]
impl Listed for Entry {
    fn route(self) -> Route {
        (self.route)()
    }
}

/// The route of an entry of `routes!` that may be a method.
pub fn listed(entry: impl Listed) -> Route {
    entry.route()
}

/// Which ids have appeared before. 0 stands for an entry that `#[cfg]` removed, or that may be a method.
///
/// The compiler interprets this slowly, so it is a hash table and not a pair of loops.
pub const fn repeats<const N: usize, const SLOTS: usize>(ids: [u64; N]) -> [bool; N] {
    let (mut table, mut repeated) = ([0; SLOTS], [false; N]);
    let mut index = 0;
    while index < N {
        let id = ids[index];
        let mut slot = id as usize % SLOTS;
        while table[slot] != 0 && table[slot] != id {
            slot = (slot + 1) % SLOTS;
        }
        repeated[index] = id != 0 && table[slot] == id;
        table[slot] = id;
        index += 1;
    }
    repeated
}

/// The route of a function that has already failed to compile.
pub fn stand_in() -> Route {
    Route::tool(Value::Null, async |_, _| Ok(()))
}
