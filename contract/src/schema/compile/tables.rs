//! Adding to the tables of a plan.

use crate::schema::plan::{Entry, Id, Node, Plan, ROOT, Role, Rule, Span, sort_key};

/// The length of each table.
pub(super) struct Extent([usize; 6]);

fn append<T: Copy>(table: &mut Vec<T>, run: &[T]) -> Span {
    let span = Span(table.len() as u32, run.len() as u32);
    table.extend_from_slice(run);
    if run.is_empty() { Span(0, 0) } else { span }
}

impl Plan {
    pub(super) fn add_node(&mut self, node: Node) -> Id {
        self.nodes.to_mut().push(node);
        ROOT + self.nodes.len() as Id - 1
    }

    pub(super) fn add_subschema(&mut self, node: Node) -> Id {
        if node.rules.is_empty() {
            node.types.into()
        } else {
            self.add_node(node)
        }
    }

    pub(super) fn add_rules(&mut self, rules: &[Rule]) -> Span {
        append(self.rules.to_mut(), rules)
    }

    pub(super) fn add_list(&mut self, list: &[Id]) -> Span {
        append(self.lists.to_mut(), list)
    }

    pub(super) fn add_name(&mut self, name: &str) -> Span {
        let span = Span(self.text.len() as u32, name.len() as u32);
        self.text.to_mut().push_str(name);
        span
    }

    pub(super) fn add_entry(&mut self, name: &str, schema: Id, role: Role) -> Entry {
        Entry {
            name: self.add_name(name),
            schema,
            role,
            sorted: 0,
        }
    }

    pub(super) fn add_table(&mut self, mut entries: Vec<Entry>) -> Span {
        let mut order: Vec<_> = (0..entries.len()).collect();
        order.sort_unstable_by_key(|&index| sort_key(self.name(entries[index].name).as_bytes()));
        for (entry, index) in entries.iter_mut().zip(order) {
            entry.sorted = index as u32;
        }
        append(self.entries.to_mut(), &entries)
    }

    pub(super) fn extent(&self) -> Extent {
        Extent([
            self.nodes.len(),
            self.rules.len(),
            self.entries.len(),
            self.lists.len(),
            self.text.len(),
            self.patterns.len(),
        ])
    }

    pub(super) fn truncate(
        &mut self,
        Extent([nodes, rules, entries, lists, text, patterns]): Extent,
    ) {
        self.nodes.to_mut().truncate(nodes);
        self.rules.to_mut().truncate(rules);
        self.entries.to_mut().truncate(entries);
        self.lists.to_mut().truncate(lists);
        self.text.to_mut().truncate(text);
        self.patterns.to_mut().truncate(patterns);
    }
}
