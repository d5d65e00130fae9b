//! A lazy view of valid JSON. No tree is built, so memory stays near the size of the file, and every value keeps its
//! own text: numbers are read exactly, and an error finds its line and path from that text's address.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::{Problem, excerpt};

/// The text of one value.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a>(pub &'a str);

/// A problem, with the memory address of the text at fault. The line and the path of keys are found from the address.
pub(crate) struct ReadError {
    pub address: usize,
    pub problem: Box<Problem>,
}

pub(crate) type ReadResult<T> = Result<T, ReadError>;

/// Only this many entries of an object are kept, which bounds memory. No object of the format has so many keys, so a
/// longer object is sure to be refused for an unknown or repeated key among those that are kept.
const MAX_ENTRIES: usize = 64;

impl<'a> Node<'a> {
    pub fn error(self, problem: Problem) -> ReadError {
        ReadError { address: self.0.as_ptr().addr(), problem: Box::new(problem) }
    }

    /// The error for a value of the wrong type or range. It quotes the start of the value.
    pub fn expected(self, expected: impl Into<String>) -> ReadError {
        let words: Vec<_> = self.0.split_ascii_whitespace().take(40).collect();
        self.error(Problem::Value { expected: expected.into(), found: excerpt(&words.join(" ")) })
    }

    pub fn string(self) -> ReadResult<Cow<'a, str>> {
        match self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if !plain.contains('\\') => Ok(plain.into()),
            Some(_) => serde_json::from_str(self.0).map(Cow::Owned).map_err(|_| self.expected("whole characters")),
            None => Err(self.expected("text in quotes")),
        }
    }

    /// Calls `each` on the items of a list, until it fails.
    pub fn items(self, each: impl FnMut(Node<'a>) -> ReadResult<()>) -> ReadResult<()> {
        let mut first_error = None;
        let visited = serde_json::Deserializer::from_str(self.0)
            .deserialize_seq(ItemVisitor { each, first_error: &mut first_error });
        visited.map_err(|_| first_error.unwrap_or_else(|| self.expected("a list in [ ]")))
    }

    pub fn object(self) -> ReadResult<Object<'a>> {
        let pairs = serde_json::Deserializer::from_str(self.0).deserialize_map(EntryVisitor);
        let pairs = pairs.map_err(|_| self.expected("an object in { }"))?;
        let entries = pairs.into_iter().map(|(key_node, value)| Ok(Entry { key: key_node.string()?, key_node, value }));
        Ok(Object { node: self, entries: entries.collect::<ReadResult<_>>()? })
    }

    /// The path of keys from this value down to the innermost one that covers an address.
    pub fn path_to(self, address: usize) -> String {
        let covers = |node: Node| node.0.as_bytes().as_ptr_range().contains(&self.0.as_ptr().with_addr(address));
        let mut path = String::new();
        let mut inner = Some(self);
        while let Some(node) = inner.take() {
            if let Ok(object) = node.object() {
                if let Some(entry) = object.entries.iter().find(|entry| covers(entry.value)) {
                    path += if path.is_empty() { "" } else { "." };
                    path += &excerpt(&entry.key);
                    inner = Some(entry.value);
                }
            } else {
                let mut index = 0;
                // A value that is not a list has no items, which ends the path.
                let _ = node.items(|item| {
                    if covers(item) {
                        path += &format!("[{index}]");
                        inner = Some(item);
                    }
                    index += 1;
                    Ok(())
                });
            }
        }
        path
    }
}

struct Entry<'a> {
    key: Cow<'a, str>,
    key_node: Node<'a>,
    value: Node<'a>,
}

pub(crate) struct Object<'a> {
    pub node: Node<'a>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Object<'a> {
    /// Refuses a key that is in none of these lists, or that is repeated.
    pub fn allow(&self, lists: &[&[&'static str]]) -> ReadResult<()> {
        for (index, Entry { key, key_node, .. }) in self.entries.iter().enumerate() {
            if !lists.iter().any(|list| list.contains(&key.as_ref())) {
                let mut choices = lists.concat();
                choices.sort_unstable();
                choices.dedup();
                return Err(key_node.error(Problem::unknown("key", key, choices)));
            }
            if self.entries[..index].iter().any(|earlier| earlier.key == *key) {
                return Err(key_node.error(Problem::RepeatedKey(excerpt(key))));
            }
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| entry.value)
    }

    pub fn require(&self, key: &'static str) -> ReadResult<Node<'a>> {
        self.get(key).ok_or_else(|| self.node.error(Problem::MissingKey(key)))
    }
}

struct ItemVisitor<'f, F> {
    each: F,
    first_error: &'f mut Option<ReadError>,
}

impl<'a, F: FnMut(Node<'a>) -> ReadResult<()>> Visitor<'a> for ItemVisitor<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(item) = list.next_element::<&RawValue>()? {
            if let Err(error) = (self.each)(Node(item.get())) {
                *self.first_error = Some(error);
                return Err(de::Error::custom("a bad item"));
            }
        }
        Ok(())
    }
}

struct EntryVisitor;

impl<'a> Visitor<'a> for EntryVisitor {
    type Value = Vec<(Node<'a>, Node<'a>)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut pairs = Vec::with_capacity(8);
        while let Some(key) = map.next_key::<&RawValue>()? {
            if pairs.len() < MAX_ENTRIES {
                pairs.push((Node(key.get()), Node(map.next_value::<&RawValue>()?.get())));
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(pairs)
    }
}
