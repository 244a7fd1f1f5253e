//! Every route that a server has, in the order they were added.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use mcpwright_contract::model::Contract;
use serde_json::{Map, Value};

use super::{Kind, Route, Routes, TaskSupport};

type Table = IndexMap<String, Arc<Route>>;

#[derive(Default)]
pub(crate) struct Catalog {
    /// Tools, prompts and fixed resources, indexed by [`Kind`].
    tables: [Table; 3],
    templates: Table,
    /// A capability stays once it has been declared, as clients cannot be told otherwise.
    offered: [bool; 3],
    has_tasks: bool,
}

impl Catalog {
    /// What stands in the way of adding `routes`.
    pub fn mistakes_in(&self, routes: &Routes) -> Vec<String> {
        let mut mistakes = routes.mistakes.clone();
        let mut seen = HashSet::new();
        for route in &routes.routes {
            mistakes.extend(route.named_mistakes());
            if self.get(route.kind, &route.key).is_some() || !seen.insert((route.kind, &route.key))
            {
                mistakes.push(format!("{route} is registered twice; rename or remove one"));
            }
        }
        mistakes
    }

    pub fn insert(&mut self, route: Route) {
        self.offer(route.kind);
        self.has_tasks |= route.task != TaskSupport::Forbidden;
        let table = if route.template.is_some() {
            &mut self.templates
        } else {
            &mut self.tables[route.kind as usize]
        };
        table.insert(route.key.to_string(), Arc::new(route));
    }

    pub fn remove(&mut self, kind: Kind, key: &str) -> bool {
        self.tables[kind as usize].shift_remove(key).is_some()
            || (kind == Kind::Resource && self.templates.shift_remove(key).is_some())
    }

    pub fn offer(&mut self, kind: Kind) {
        self.offered[kind as usize] = true;
    }

    pub fn offers(&self, kind: Kind) -> bool {
        self.offered[kind as usize]
    }

    pub fn has_tasks(&self) -> bool {
        self.has_tasks
    }

    pub fn get(&self, kind: Kind, key: &str) -> Option<&Arc<Route>> {
        self.tables[kind as usize]
            .get(key)
            .or_else(|| self.templates.get(key).filter(|_| kind == Kind::Resource))
    }

    /// Tools, prompts or fixed resources.
    pub fn of_kind(&self, kind: Kind) -> indexmap::map::Values<'_, String, Arc<Route>> {
        self.tables[kind as usize].values()
    }

    pub fn templates(&self) -> indexmap::map::Values<'_, String, Arc<Route>> {
        self.templates.values()
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Route>> {
        self.tables
            .iter()
            .flat_map(Table::values)
            .chain(self.templates())
    }

    /// The resource at `uri` and its variables: a fixed one, or else the first of the most specific templates.
    pub fn resolve(&self, uri: &str) -> Option<(Arc<Route>, Map<String, Value>)> {
        if let Some(fixed) = self.tables[Kind::Resource as usize].get(uri) {
            return Some((fixed.clone(), Map::new()));
        }
        let matches = self.templates().filter_map(|route| {
            let template = route.template.as_ref()?;
            Some((template.variables(uri)?, template.specificity(), route))
        });
        let (variables, _, route) =
            matches.min_by_key(|(_, specificity, _)| std::cmp::Reverse(*specificity))?;
        Some((route.clone(), variables))
    }

    pub fn to_contract(
        &self,
        server_info: &Map<String, Value>,
        instructions: Option<&str>,
    ) -> Contract {
        let definitions = |routes: indexmap::map::Values<'_, _, Arc<Route>>| {
            routes.map(|route| route.definition.to_object()).collect()
        };
        Contract {
            server_info: Some(server_info.clone()),
            instructions: instructions.map(str::to_owned),
            tools: definitions(self.of_kind(Kind::Tool)),
            resources: definitions(self.of_kind(Kind::Resource)),
            resource_templates: definitions(self.templates()),
            prompts: definitions(self.of_kind(Kind::Prompt)),
        }
    }
}
