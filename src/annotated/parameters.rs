//! The input schema of a function's parameters.

use serde_json::Value;

use super::argument::{Argument, Sent};
use crate::derive::deriver::Deriver;
use crate::derive::flattened::make_all_or_nothing;
use crate::derive::keywords::Keywords;
use crate::derive::object::{self, Object};
use crate::derive::portable::{Purpose, fold_all_of};

pub struct Parameter<'a> {
    sent: Option<Sent>,
    name: &'a str,
    docs: &'a str,
    keywords: Keywords<'a>,
    is_flattened: bool,
}

impl<'a> Parameter<'a> {
    pub const fn of<T: Argument>(name: &'a str, docs: &'a str, keywords: Keywords<'a>) -> Self {
        Self {
            sent: T::SENT,
            name,
            docs,
            keywords,
            is_flattened: false,
        }
    }

    pub const fn flattened(self) -> Self {
        Self {
            is_flattened: true,
            ..self
        }
    }
}

/// What a handler needs to know of its schemas.
#[derive(Default)]
pub(super) struct Layout {
    flattened: Vec<Share>,
    pub wraps_result: bool,
}

impl Layout {
    pub fn share(&self, parameter: &str) -> Option<&Share> {
        self.flattened
            .iter()
            .find(|share| share.parameter == parameter)
    }
}

/// Which arguments belong to a flattened parameter.
pub(super) struct Share {
    parameter: String,
    own: Vec<String>,
    /// The declared arguments of the other parameters.
    pub others: Vec<String>,
    /// Whether undeclared arguments are its own too, as a map's are.
    is_open: bool,
}

impl Share {
    pub fn includes(&self, argument: &str) -> bool {
        let is_among = |names: &[String]| names.iter().any(|name| name == argument);
        is_among(&self.own) || (self.is_open && !is_among(&self.others))
    }
}

pub(super) struct InputSchema {
    pub schema: Value,
    pub layout: Layout,
    pub mistakes: Vec<String>,
}

pub(super) fn input_schema(parameters: &[Parameter]) -> InputSchema {
    let mut deriver = Deriver::new(Purpose::Input);
    let mut root = Root::default();
    for parameter in parameters {
        let Some(sent) = parameter.sent else {
            if !parameter.keywords.0.is_empty() {
                root.report(
                    parameter,
                    "the server provides it, so remove its `#[schema]`",
                );
            }
            continue;
        };
        let schema = deriver.raw(sent.describe);
        match parameter.is_flattened {
            true => root.add_flattened(parameter, schema),
            false => root.add(parameter, sent, schema),
        }
    }
    let Root {
        properties,
        required,
        rest,
        mut flattened,
        mut mistakes,
    } = root;
    let mut schema = object::single("type", "object");
    object::set(&mut schema, "properties", properties);
    object::set(&mut schema, "required", required);
    object::conjoin_all(&mut schema, rest);
    let (schema, more) = deriver.finish(schema);
    mistakes.extend(more);
    let schema = Value::Object(schema);
    for share in &mut flattened {
        let all = schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(Object::keys);
        share.others = all
            .filter(|name| !share.own.contains(name))
            .cloned()
            .collect();
    }
    InputSchema {
        schema,
        layout: Layout {
            flattened,
            wraps_result: false,
        },
        mistakes,
    }
}

#[derive(Default)]
struct Root {
    properties: Object,
    required: Vec<Value>,
    /// The other keywords of flattened types.
    rest: Object,
    flattened: Vec<Share>,
    mistakes: Vec<String>,
}

impl Root {
    fn report(&mut self, parameter: &Parameter, mistake: &str) {
        self.mistakes
            .push(format!("`{}`: {mistake}", parameter.name));
    }

    fn insert(&mut self, name: String, schema: Value) {
        if self.properties.contains_key(&name) {
            self.mistakes
                .push(format!("two arguments are named `{name}`; rename one"));
        }
        self.properties.insert(name, schema);
    }

    fn add(&mut self, parameter: &Parameter, sent: Sent, mut schema: Object) {
        if !parameter.docs.trim().is_empty() {
            object::set(&mut schema, "description", parameter.docs.trim());
        }
        parameter.keywords.apply(&mut schema);
        let has_default = parameter
            .keywords
            .0
            .iter()
            .any(|&(name, _)| name == "default");
        if !has_default && !(sent.is_optional)() {
            self.required.push(parameter.name.into());
        }
        self.insert(parameter.name.to_owned(), schema.into());
    }

    fn add_flattened(&mut self, parameter: &Parameter, mut schema: Object) {
        make_all_or_nothing(&mut schema);
        fold_all_of(&mut schema);
        if object::has(&schema, "anyOf") {
            return self.report(parameter, "it would put an enum at the root of the schema, which hosts refuse; remove `flatten`, or give the enum a named field");
        } else if !object::is_type(&schema, "object") {
            return self.report(
                parameter,
                "only a struct or a map can be flattened; remove `flatten`",
            );
        }
        let mut own = Vec::new();
        let properties = object::take(&mut schema, "properties").map(object::into_keywords);
        for (name, property) in properties.unwrap_or_default() {
            let aliases = property[object::note::FIELD_ALIASES]
                .as_array()
                .into_iter()
                .flatten();
            own.extend(aliases.filter_map(Value::as_str).map(str::to_owned));
            own.push(name.clone());
            self.insert(name, property);
        }
        let opens = |keyword| object::get(&schema, keyword).is_some_and(|rest| rest != false);
        let openings = [
            "additionalProperties",
            "unevaluatedProperties",
            "patternProperties",
        ];
        self.flattened.push(Share {
            parameter: parameter.name.to_owned(),
            is_open: own.is_empty() || openings.into_iter().any(opens),
            own,
            others: Vec::new(),
        });
        self.required
            .extend(object::take_list(&mut schema, "required").unwrap_or_default());
        schema.retain(|keyword, _| {
            !object::is_annotation(keyword) || keyword == object::note::MISTAKES
        });
        object::conjoin_all(&mut self.rest, schema);
    }
}
