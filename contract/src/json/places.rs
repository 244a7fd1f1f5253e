//! Where a value lies on its tape. Pointers are worked out from that, only when one is needed.

use simd_json::Node;

use super::Json;
use super::view::Items;
use crate::text::pointer_segment;

/// Up to this many keys, comparing pairs is cheaper than sorting.
const FEW_KEYS: usize = 24;

impl<'a> Json<'a> {
    /// Tells this value from every other in its document.
    #[inline]
    pub(crate) fn address(self) -> usize {
        self.0.as_ptr().addr()
    }

    /// How many values and keys this is made of.
    #[inline]
    pub(crate) fn size(self) -> usize {
        self.0.len()
    }

    /// An object's keys, as string values.
    pub(crate) fn keys(self) -> impl Iterator<Item = Json<'a>> {
        Items(if self.is_object() { &self.0[1..] } else { &[] }).step_by(2)
    }

    /// The JSON Pointer from here to `inner`. A key has the pointer of its member.
    pub(crate) fn pointer_to(self, inner: Json<'_>) -> String {
        let reaches = |value: Json<'_>| inner.address() < value.0.as_ptr_range().end.addr();
        let mut pointer = String::new();
        let mut outer = self;
        while outer.address() < inner.address() {
            let member = outer.members().find(|(_, value)| reaches(*value));
            let step = member
                .map(|(key, value)| (pointer_segment(key), value))
                .or_else(|| {
                    let (index, item) =
                        outer.items().enumerate().find(|(_, item)| reaches(*item))?;
                    Some((index.to_string().into(), item))
                });
            let Some((segment, next)) = step else { break };
            pointer.extend(["/", &segment]);
            outer = next;
        }
        pointer
    }

    /// How many objects in here have keys enough to repeat one.
    #[inline]
    pub(crate) fn objects_with_several_keys(self) -> usize {
        self.0
            .iter()
            .filter(|node| matches!(node, Node::Object { len: 2.., .. }))
            .count()
    }

    /// For each object in here that repeats a key, one of the repeated members.
    #[inline]
    pub(crate) fn repeated_members(self) -> impl Iterator<Item = Json<'a>> {
        self.0
            .iter()
            .enumerate()
            .filter_map(move |(start, node)| match *node {
                Node::Object {
                    len: len @ 2..,
                    count,
                } => Json(&self.0[start..=start + count]).repeated_member(len),
                _ => None,
            })
    }

    #[inline]
    fn repeated_member(self, length: usize) -> Option<Json<'a>> {
        if length > FEW_KEYS {
            let mut members: Vec<_> = self.members().collect();
            members.sort_unstable_by_key(|(key, _)| (key.len(), *key));
            let pair = members.windows(2).find(|pair| pair[0].0 == pair[1].0)?;
            return Some(pair[1].1);
        }
        // Keys that differ in their length or their ends seldom share a bit, and are not compared.
        let mut seen = 0u64;
        for (index, (key, value)) in self.members().enumerate() {
            let bit = 1
                << match *key.as_bytes() {
                    [first, .., last] => {
                        (key.len() * 5 + usize::from(first) + usize::from(last) * 11) % 64
                    }
                    [only] => usize::from(only) % 64,
                    [] => 0,
                };
            if seen & bit != 0
                && self
                    .members()
                    .take(index)
                    .any(|(earlier, _)| earlier == key)
            {
                return Some(value);
            }
            seen |= bit;
        }
        None
    }
}
