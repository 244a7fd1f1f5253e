//! The members of an object.

use super::Checker;
use crate::json::Json;
use crate::schema::plan::{Entry, Id, Members, Role};

impl<'v> Checker<'_, 'v> {
    /// Repeated keys could make up the count of required ones, but they are refused anyway.
    #[inline(never)]
    pub(super) fn members_pass(&mut self, members: &Members, object: Json<'v>) -> bool {
        let plan = self.plan;
        let table = plan.table(members.named);
        let mut expected = 0;
        let mut required = 0;
        let is_new = object.address() > self.furthest;
        self.furthest = self.furthest.max(object.address());
        // A bit for each declared key that came. With as many bits as keys, none is repeated.
        let (mut seen, mut keys) = (0_u64, 0);
        for (key, value) in object.members() {
            // Callers mostly write properties in the order of the schema.
            let position = match table.get(expected) {
                Some(entry) if plan.is_named(entry, key.as_bytes()) => Some(expected),
                _ => plan.position(table, key.as_bytes()),
            };
            keys += 1;
            let mut entry = None;
            if let Some(position) = position {
                expected = position + 1;
                seen |= 1 << (position % 64);
                required += u32::from(table[position].role != Role::Optional);
                entry = Some(&table[position]);
            }
            let passes = |checker: &mut Self, schema| checker.passes(schema, value);
            if !self.each_schema(members, entry, key, value, passes) {
                return false;
            }
        }
        self.cleared += usize::from(is_new && keys > 1 && seen.count_ones() == keys);
        required >= members.required
    }

    /// Visits the schemas that apply to one member, for as long as `visit` says true.
    #[inline]
    fn each_schema(
        &mut self,
        members: &Members,
        entry: Option<&Entry>,
        key: &str,
        value: Json<'v>,
        mut visit: impl FnMut(&mut Self, Id) -> bool,
    ) -> bool {
        let mut additional = members.additional;
        if !members.patterned.is_empty() {
            for &[pattern, schema] in self.plan.list(members.patterned).as_chunks().0 {
                if self.matches(pattern, key, value) {
                    additional = None;
                    if !visit(self, schema) {
                        return false;
                    }
                }
            }
        }
        let last = match entry {
            Some(entry) if entry.role != Role::Undeclared => Some(entry.schema),
            _ => additional,
        };
        match last {
            Some(schema) => visit(self, schema),
            None => true,
        }
    }

    /// The schemas that apply to one member.
    pub(crate) fn schemas_of(
        &mut self,
        members: &Members,
        key: &str,
        value: Json<'v>,
    ) -> impl Iterator<Item = Id> + use<> {
        // Without patterns there is one at most, and nothing is allocated.
        let (mut earlier, mut last) = (Vec::new(), None);
        let entry = self.plan.find(members.named, key);
        self.each_schema(members, entry, key, value, |_, schema| {
            earlier.extend(last.replace(schema));
            true
        });
        earlier.into_iter().chain(last)
    }

    #[inline(never)]
    pub(super) fn names_pass(&mut self, schema: Id, object: Json<'v>) -> bool {
        object.keys().all(|key| self.passes(schema, key))
    }
}
