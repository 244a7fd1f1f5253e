//! Builds a route from its definition, and finds the mistakes in it.

use std::borrow::Cow;

use mcpwright_contract::header::mirrored_parameters;
use mcpwright_contract::schema::{Fault, Validator};
use mcpwright_contract::uri_template::{Matcher, UriTemplate};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Call, Definition, Handler, Kind, Route, Start, TaskSupport};
use crate::FromAnswer;

/// A route from the definition that its list returns. A resource's has `uri` or `uriTemplate`.
///
/// `parameters` is the input schema of a prompt or a template. The strings on the wire are parsed by it,
/// it gives a prompt its `arguments`, and its enums and booleans complete themselves. Without it, the
/// parameters are the strings that the definition names. For a tool it is the `inputSchema` with further
/// limits of its Rust types.
pub fn route(
    kind: Kind,
    definition: Value,
    parameters: Option<Value>,
    handler: impl Fn(Call<'_>) -> Result<Start, Fault> + Send + Sync + 'static,
) -> Route {
    Route::from_definition(kind, definition, parameters, Box::new(handler))
}

/// A tool that the generator has already checked, with its definition as one line of JSON.
pub fn compiled_tool(
    name: &'static str,
    definition: &'static str,
    input: Validator,
    output: Option<Validator>,
    task: TaskSupport,
    handler: impl Fn(Call<'_>) -> Result<Start, Fault> + Send + Sync + 'static,
) -> Route {
    Route {
        input: Some(input),
        output,
        task,
        ..Route::bare(
            Kind::Tool,
            name.into(),
            definition.into(),
            Box::new(handler),
        )
    }
}

/// Adds what a front end found wrong.
pub fn with_mistakes(mut route: Route, mistakes: impl IntoIterator<Item = String>) -> Route {
    route.mistakes.extend(mistakes);
    route
}

/// Declares that the route asks for a `T`, so that a bad form is found before the server serves.
pub fn check_ask<T: FromAnswer>(mut route: Route, key: &str) -> Route {
    route.asks = true;
    with_mistakes(
        route,
        T::mistakes()
            .into_iter()
            .map(|mistake| format!("the question `{key}`: {mistake}")),
    )
}

impl Route {
    fn bare(
        kind: Kind,
        key: Cow<'static, str>,
        definition: Cow<'static, str>,
        handler: Handler,
    ) -> Self {
        Self {
            kind,
            key,
            definition: Definition::new(definition),
            template: None,
            input: None,
            output: None,
            wraps_result: false,
            handler,
            task: TaskSupport::default(),
            asks: false,
            scopes: Vec::new(),
            timeout: None,
            rate: None,
            cache: Default::default(),
            hooks: Default::default(),
            pace: Default::default(),
            mistakes: Vec::new(),
        }
    }

    fn from_definition(
        kind: Kind,
        mut definition: Value,
        parameters: Option<Value>,
        handler: Handler,
    ) -> Self {
        if let (Kind::Prompt, Some(schema), Some(members)) =
            (kind, &parameters, definition.as_object_mut())
        {
            members
                .entry("arguments")
                .or_insert_with(|| prompt_arguments(schema));
        }
        let name = definition["name"].as_str().filter(|name| !name.is_empty());
        let key = if kind == Kind::Resource {
            definition["uri"]
                .as_str()
                .or(definition["uriTemplate"].as_str())
        } else {
            name
        };
        let text = serde_json::to_string(&definition).unwrap_or_default();
        let mut route = Self::bare(
            kind,
            key.unwrap_or_default().to_owned().into(),
            text.into(),
            handler,
        );
        route.require(name.is_some(), "its definition needs a `name`");
        match kind {
            Kind::Tool => route.add_tool_schemas(&definition, parameters.as_ref()),
            Kind::Prompt => {
                route.add_parameters(parameters.unwrap_or_else(|| prompt_schema(&definition)))
            }
            Kind::Resource => route.add_uri(&definition, parameters),
        }
        route
    }

    fn add_tool_schemas(&mut self, definition: &Value, narrower: Option<&Value>) {
        let input = &definition["inputSchema"];
        self.require(
            input["type"] == "object",
            "its `inputSchema` must have \"type\": \"object\"",
        );
        if input.is_object() {
            self.input = self.compile("inputSchema", narrower.unwrap_or(input));
        }
        if let Some(output) = definition.get("outputSchema") {
            self.output = self.compile("outputSchema", output);
        }
        if self.definition.text().contains("x-mcp-header")
            && let Err(mistakes) = mirrored_parameters(input)
        {
            self.mistakes.extend(
                mistakes
                    .into_iter()
                    .map(|(pointer, message)| format!("inputSchema{pointer}: {message}")),
            );
        }
        match Option::deserialize(&definition["execution"]["taskSupport"]) {
            Ok(support) => self.task = support.unwrap_or_default(),
            Err(error) => self
                .mistakes
                .push(format!("execution.taskSupport: {error}")),
        }
    }

    fn add_uri(&mut self, definition: &Value, parameters: Option<Value>) {
        if definition["uri"].is_string() {
            return self.require(
                self.key.contains(':'),
                "its `uri` needs a scheme, as in `notes://today`",
            );
        }
        match UriTemplate::parse(&self.key) {
            Ok(template) => {
                let variables = template
                    .variables()
                    .iter()
                    .map(|variable| (variable.name.as_str(), variable.list, !variable.optional));
                self.add_parameters(parameters.unwrap_or_else(|| strings_schema(variables)));
                self.template = Some(Box::new(Matcher::new(template)));
            }
            Err(mistake) => self.mistakes.push(mistake),
        }
    }

    fn add_parameters(&mut self, schema: Value) {
        self.input = self.compile("parameters", &schema);
        self.hooks.derive_completions(&schema);
    }

    fn compile(&mut self, what: &str, schema: &Value) -> Option<Validator> {
        let report = |errors: crate::SchemaErrors| {
            self.mistakes.extend(
                errors
                    .iter()
                    .map(|error| format!("{what}{}: {}", error.pointer, error.message)),
            )
        };
        Validator::new(schema).map_err(report).ok()
    }
}

fn prompt_arguments(schema: &Value) -> Value {
    let required = |name: &str| {
        schema["required"]
            .as_array()
            .is_some_and(|names| names.iter().any(|required| required == name))
    };
    let argument = |(name, property): (&String, &Value)| {
        let mut argument = json!({"name": name});
        for member in ["title", "description"]
            .into_iter()
            .filter(|member| property[member].is_string())
        {
            argument[member] = property[member].clone();
        }
        argument["required"] = required(name).into();
        argument
    };
    schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(argument)
        .collect()
}

fn prompt_schema(definition: &Value) -> Value {
    let arguments = definition["arguments"].as_array().into_iter().flatten();
    strings_schema(arguments.filter_map(|argument| {
        Some((
            argument["name"].as_str()?,
            false,
            argument["required"] == true,
        ))
    }))
}

/// A closed object of strings, from each one's name, whether it is a list, and whether it is required.
fn strings_schema<'a>(parameters: impl Iterator<Item = (&'a str, bool, bool)>) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (name, list, is_required) in parameters {
        let string = json!({"type": "string"});
        let is_new = properties
            .insert(
                name.to_owned(),
                if list {
                    json!({"type": "array", "items": string})
                } else {
                    string
                },
            )
            .is_none();
        required.extend((is_required && is_new).then_some(name));
    }
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}
