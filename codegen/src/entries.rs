//! What each definition becomes: a method, the roots of its types, and its questions.

use heck::ToShoutySnakeCase;
use mcpwright_contract::header::mirrored_parameters;
use mcpwright_contract::model::{Contract, Definition, List};
use mcpwright_contract::name::check_tool_name;
use mcpwright_contract::uri_template::UriTemplate;
use serde_json::{Map, Value, json};

use crate::ask::Ask;
use crate::diagnostic::Diagnostic;
use crate::load::Loaded;
use crate::names::{self, Scope};
use crate::pointer;
use crate::text::quoted;
use crate::types::Root;

pub struct Entry<'a> {
    pub list: List,
    pub definition: &'a Definition,
    pub name: &'a str,
    pub method: String,
    /// The constant that holds the definition's text.
    pub constant: String,
    /// Indexes into the roots. A plain resource has no input.
    pub input: Option<usize>,
    pub output: Option<usize>,
    pub questions: Vec<Question>,
}

pub struct Question {
    pub key: String,
    pub method: String,
    pub parameter: String,
    pub answer: syn::Type,
    /// Indexes of the earlier questions whose answers it needs.
    pub after: Vec<usize>,
}

/// Makes the entries of a contract, and reports what the runtime would refuse.
pub struct Planner<'a, 'b> {
    pub loaded: &'a Loaded<Contract>,
    pub type_names: &'b mut Scope,
    pub diagnostics: &'b mut Vec<Diagnostic>,
    pub roots: Vec<Root>,
}

impl<'a> Planner<'a, '_> {
    pub fn entries(&mut self, asks: &[Ask]) -> Vec<Entry<'a>> {
        let (mut methods, mut constants, mut entries) =
            (Scope::default(), Scope::default(), Vec::new());
        for list in List::ALL {
            let definitions = self.loaded.value.list(list);
            let suffix = match list {
                List::Tools => "",
                List::Resources | List::ResourceTemplates => "_resource",
                List::Prompts => "_prompt",
            };
            let wanted: Vec<_> = definitions
                .iter()
                .map(|definition| with_suffix(name(definition), suffix))
                .collect();
            let claimed = methods.claim_all(
                &wanted.iter().map(String::as_str).collect::<Vec<_>>(),
                names::field_candidates,
            );
            for (index, (definition, method)) in definitions.iter().zip(claimed).enumerate() {
                let constant = constants.claim(&[method.to_shouty_snake_case()]);
                let mut entry = Entry {
                    list,
                    definition,
                    name: name(definition),
                    method,
                    constant,
                    input: None,
                    output: None,
                    questions: Vec::new(),
                };
                self.add_roots(&mut entry, &format!("/{}/{index}", list.key()));
                entries.push(entry);
            }
        }
        for ask in asks {
            if let Err(message) = add_question(ask, &mut entries, &mut methods) {
                self.diagnostics.push(Diagnostic::error(format!(
                    "the question `{}`: {message}",
                    ask.key
                )));
            }
        }
        entries
    }

    fn add_roots(&mut self, entry: &mut Entry<'a>, at: &str) {
        let definition = entry.definition;
        let input = match entry.list {
            List::Tools => Some(self.tool_input(entry, at)),
            List::Prompts => Some(prompt_schema(definition)),
            List::ResourceTemplates => self.template_schema(definition, at),
            List::Resources => {
                if !definition["uri"]
                    .as_str()
                    .is_some_and(|uri| uri.contains(':'))
                {
                    self.report(
                        &format!("{at}/uri"),
                        Diagnostic::error("a URI needs a scheme, as in `notes://today`"),
                    );
                }
                None
            }
        };
        let (stem, subject) = (
            names::type_name(&entry.method),
            format!("the {} {}", entry.list.noun(), quoted(entry.name)),
        );
        let stem = stem.trim_end_matches('_');
        let mut add = |schema: Value, member, role, inner_stem: String, doc| {
            let name = self.type_names.claim(&[format!("{stem}{role}")]);
            let at = format!("{at}/{member}");
            let shared_definitions = (schema["$defs"].as_object().into_iter().flatten())
                .map(|(name, _)| pointer::child("/$defs", name))
                .filter(|own| self.loaded.shared_name(&format!("{at}{own}")).is_some())
                .collect();
            self.roots.push(Root {
                shared_definitions,
                schema,
                shared_name: self.loaded.shared_name(&at),
                at,
                name,
                stem: inner_stem,
                doc: Some(doc),
                is_library: false,
            });
            self.roots.len() - 1
        };
        let input = input.map(|schema| {
            add(
                schema,
                "inputSchema",
                "Input",
                stem.to_owned(),
                format!("The arguments of {subject}."),
            )
        });
        let output = definition
            .get("outputSchema")
            .filter(|_| entry.list == List::Tools)
            .cloned();
        let output = output.map(|schema| {
            add(
                schema,
                "outputSchema",
                "Output",
                format!("{stem}Output"),
                format!("The result of {subject}."),
            )
        });
        (entry.input, entry.output) = (input, output);
    }

    fn tool_input(&mut self, entry: &Entry<'a>, at: &str) -> Value {
        if let Err(mistake) = check_tool_name(entry.name) {
            self.report(
                &format!("{at}/name"),
                Diagnostic::warning(format!("some hosts will refuse this name: {mistake}")),
            );
        }
        let schema = &entry.definition["inputSchema"];
        for (pointer, message) in mirrored_parameters(schema).err().into_iter().flatten() {
            self.report(
                &format!("{at}/inputSchema{pointer}"),
                Diagnostic::error(message),
            );
        }
        schema.clone()
    }

    fn template_schema(&mut self, definition: &Definition, at: &str) -> Option<Value> {
        let template = UriTemplate::parse(definition["uriTemplate"].as_str()?);
        let template = template
            .map_err(|mistake| {
                self.report(&format!("{at}/uriTemplate"), Diagnostic::error(mistake))
            })
            .ok()?;
        Some(object_schema(template.variables().iter().map(|variable| {
            let string = json!({ "type": "string" });
            let schema = if variable.list {
                json!({ "type": "array", "items": string })
            } else {
                string
            };
            (variable.name.as_str(), schema, !variable.optional)
        })))
    }

    fn report(&mut self, at: &str, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic.at(self.loaded.place(at)));
    }
}

fn name(definition: &Definition) -> &str {
    definition["name"].as_str().unwrap_or_default()
}

/// Each kind of entry has its own suffix, so that adding one kind never renames another.
fn with_suffix(name: &str, suffix: &str) -> String {
    if names::snake(name).ends_with(suffix) {
        name.to_owned()
    } else {
        format!("{name}{suffix}")
    }
}

fn prompt_schema(definition: &Definition) -> Value {
    let arguments = definition
        .get("arguments")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    object_schema(arguments.map(|argument| {
        let schema = json!({ "type": "string", "description": argument["description"].as_str().unwrap_or_default() });
        (argument["name"].as_str().unwrap_or_default(), schema, argument["required"] == true)
    }))
}

fn object_schema<'a>(members: impl Iterator<Item = (&'a str, Value, bool)>) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (name, schema, is_required) in members {
        if properties.insert(name.to_owned(), schema).is_none() && is_required {
            required.push(name);
        }
    }
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn add_question(ask: &Ask, entries: &mut [Entry<'_>], methods: &mut Scope) -> Result<(), String> {
    let is_meant = |entry: &&mut Entry<'_>| entry.name == ask.route || entry.method == ask.route;
    let entry = entries
        .iter_mut()
        .find(is_meant)
        .ok_or_else(|| format!("the contract has nothing named `{}`", ask.route))?;
    let position = |key: &str| {
        entry
            .questions
            .iter()
            .position(|earlier| earlier.key == key)
    };
    if position(&ask.key).is_some() {
        return Err(format!("`{}` asks it twice", ask.route));
    }
    let after = ask
        .after
        .iter()
        .map(|key| position(key).ok_or_else(|| format!("`{key}` is not asked before it")));
    let mut after = after.collect::<Result<Vec<_>, _>>()?;
    after.sort_unstable();
    after.dedup();
    let mut taken = vec!["input", "context", "handlers", "asks", "call", "body"];
    taken.extend(
        entry
            .questions
            .iter()
            .map(|earlier| earlier.parameter.as_str()),
    );
    let key = names::snake(&ask.key);
    let question = Question {
        answer: syn::parse_str(&ask.answer)
            .map_err(|_| format!("`{}` is not a Rust type", ask.answer))?,
        method: methods.claim(&[names::snake(&format!("{} {key} question", entry.method))]),
        parameter: Scope::reserving(&taken).claim(&[key]),
        key: ask.key.clone(),
        after,
    };
    entry.questions.push(question);
    Ok(())
}
