//! From a schema to a plan.
//!
//! References are settled here, dynamic ones too: a subschema is compiled once for each dynamic
//! scope that reaches it. The checker then needs no scope, and every cycle shows in the plan.

pub(super) mod dialect;
mod groups;
mod keywords;
mod links;
pub(super) mod resources;
mod tables;

use std::collections::HashMap;

use serde_json::Value;

use self::resources::{Place, Resources, Target};
use super::plan::{ANY, Id, NEVER, Node, Plan, ROOT, Span};
use super::{SchemaError, SchemaErrors, ValidatorBuilder, types};
use crate::text;

const MOST_ERRORS: usize = 50;

/// Where a subschema stands, and what `$dynamicRef` means there.
#[derive(Clone, Copy)]
struct Scope {
    place: Place,
    /// An index into [`Compiler::bindings`].
    bindings: usize,
}

struct Compiler<'a> {
    options: &'a ValidatorBuilder<'a>,
    resources: Resources<'a>,
    plan: Plan,
    /// The node of each subschema that is referred to, by its address and its bindings.
    targets: HashMap<(*const Value, usize), Id>,
    /// Targets in the order of their discovery. Those from `compiled` on are still to do.
    queue: Vec<(Id, &'a Value, Scope)>,
    compiled: usize,
    /// Subschemas that may apply to nothing, but must still be well formed.
    idle: Vec<(&'a Value, Scope)>,
    /// Each set of dynamic anchors that is in scope somewhere, less those of the root.
    bindings: Vec<Vec<(&'a str, Target<'a>)>>,
    subschemas: usize,
    errors: Vec<(&'a Value, String)>,
}

pub(super) fn plan<'a>(
    schema: &'a Value,
    options: &'a ValidatorBuilder<'a>,
) -> Result<Plan, SchemaErrors> {
    let resources = Resources::new(schema, options).map_err(|message| {
        SchemaErrors(vec![SchemaError {
            pointer: String::new(),
            message,
        }])
    })?;
    let mut compiler = Compiler {
        options,
        resources,
        plan: Plan::default(),
        targets: HashMap::new(),
        queue: Vec::new(),
        compiled: 0,
        idle: Vec::new(),
        bindings: vec![Vec::new()],
        subschemas: 0,
        errors: Vec::new(),
    };
    compiler.target(compiler.resources.root(), 0);
    compiler.compile_targets();
    if compiler.errors.is_empty() {
        compiler.link();
    }
    compiler.vet_idle();
    compiler.finish()
}

impl<'a> Compiler<'a> {
    /// The node of a referenced subschema, which is compiled later: references never recurse.
    fn target(&mut self, target: Target<'a>, bindings: usize) -> Id {
        let scope = self.scope_at(target.place, bindings);
        let next = ROOT + self.plan.nodes.len() as Id;
        let id = *self
            .targets
            .entry((target.schema, scope.bindings))
            .or_insert(next);
        if id == next {
            self.plan.add_node(Node {
                types: types::ALL,
                rules: Span(0, 0),
            });
            self.queue.push((id, target.schema, scope));
        }
        id
    }

    fn compile_targets(&mut self) {
        while let Some(&(id, schema, scope)) = self.queue.get(self.compiled) {
            self.compiled += 1;
            let node = self.node(schema, scope);
            self.plan.nodes.to_mut()[(id - ROOT) as usize] = node;
        }
    }

    fn subschema(&mut self, schema: &'a Value, scope: Scope) -> Id {
        let node = self.node(schema, scope);
        self.plan.add_subschema(node)
    }

    fn node(&mut self, schema: &'a Value, scope: Scope) -> Node {
        self.subschemas += 1;
        let limit = self.options.max_subschemas;
        match schema {
            _ if self.subschemas > limit => {
                let message = format!("the schema has more than {limit} subschemas");
                self.error(self.resources.root().schema, message);
            }
            Value::Bool(false) => return self.plan.node(NEVER),
            Value::Bool(true) => {}
            Value::Object(keywords) => match self.resources.enter(scope.place, schema) {
                Ok(place) if place == scope.place => return self.keywords(keywords, scope),
                Ok(place) => {
                    let scope = self.scope_at(place, scope.bindings);
                    return self.keywords(keywords, scope);
                }
                Err((culprit, message)) => self.error(culprit, message),
            },
            _ => self.expected(schema, "a schema: an object or a boolean"),
        }
        self.plan.node(ANY)
    }

    /// Entering a resource binds those of its dynamic anchors that no outer one has bound.
    fn scope_at(&mut self, place: Place, bindings: usize) -> Scope {
        let anchors = self.resources.dynamic_anchors(place.resource).iter();
        let mut added: Vec<_> = anchors
            .filter(|(name, _)| self.bound(name, bindings).is_none())
            .copied()
            .collect();
        if added.is_empty() {
            return Scope { place, bindings };
        }
        added.extend(&self.bindings[bindings]);
        added.sort_by_key(|(name, _)| *name);
        let known = self.bindings.iter().position(|known| *known == added);
        let bindings = known.unwrap_or_else(|| {
            // Scopes can multiply, so each is charged for the search above.
            self.subschemas += self.bindings.len();
            self.bindings.push(added);
            self.bindings.len() - 1
        });
        Scope { place, bindings }
    }

    fn bound(&self, name: &str, bindings: usize) -> Option<Target<'a>> {
        let mut anchors = self
            .resources
            .dynamic_anchors(0)
            .iter()
            .chain(&self.bindings[bindings]);
        anchors
            .find(|anchor| anchor.0 == name)
            .map(|anchor| anchor.1)
    }

    fn reference(&mut self, value: &'a Value, scope: Scope, is_dynamic: bool) -> Option<Id> {
        let reference = self.string(value)?;
        let resolved = self
            .resources
            .resolve(scope.place, reference)
            .map_err(|cause| {
                self.error(
                    value,
                    format!("cannot resolve {}: {cause}", text::brief(reference)),
                );
            });
        let mut target = resolved.ok()?;
        if is_dynamic
            && let Some((_, name)) = reference.split_once('#')
            && target
                .schema
                .get("$dynamicAnchor")
                .is_some_and(|anchor| anchor == name)
        {
            target = self.bound(name, scope.bindings).unwrap_or(target);
        }
        Some(self.target(target, scope.bindings))
    }

    /// Compiles what nothing refers to, for its errors, and leaves it out of the plan.
    fn vet_idle(&mut self) {
        let needed = self.plan.extent();
        while let Some((schema, scope)) = self.idle.pop() {
            self.target(
                Target {
                    schema,
                    place: scope.place,
                },
                scope.bindings,
            );
            self.compile_targets();
        }
        self.plan.truncate(needed);
    }

    fn error(&mut self, culprit: &'a Value, message: String) {
        let is_known =
            |known: &(&Value, String)| std::ptr::eq(known.0, culprit) && known.1 == message;
        if self.errors.len() < MOST_ERRORS && !self.errors.iter().any(is_known) {
            self.errors.push((culprit, message));
        }
    }

    fn expected(&mut self, culprit: &'a Value, what: &str) {
        self.error(
            culprit,
            format!("expected {what}, got {}", text::brief(culprit)),
        );
    }

    fn finish(self) -> Result<Plan, SchemaErrors> {
        if self.errors.is_empty() {
            return Ok(self.plan);
        }
        let locate = |(culprit, message)| SchemaError {
            pointer: self.resources.pointer_to(culprit),
            message,
        };
        Err(SchemaErrors(self.errors.into_iter().map(locate).collect()))
    }
}
