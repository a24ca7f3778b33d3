//! The keys of one `[[rule]]`. Each remembers its line, since a rule is merged from several files.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Deref;

use rubric_core::{Error, Location};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeOwned, Deserializer, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};
use toml::Value;

#[derive(Clone)]
pub(crate) struct Key {
    pub(crate) name: String,
    pub(crate) value: Value,
    pub(crate) location: Location,
}

#[derive(Clone)]
pub(crate) struct Keys {
    /// Of the table's header.
    pub(crate) location: Location,
    pub(crate) list: Vec<Key>,
}

impl Keys {
    pub(crate) fn get(&self, name: &str) -> Option<&Key> {
        self.list.iter().find(|key| key.name == name)
    }

    /// Reads the keys that `T` has a field for. An error names the line of the key at fault.
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let fields = field_names::<T>();
        let current: Cell<Option<&Key>> = Cell::new(None);
        let mut keys = self.list.iter().filter(|key| fields.contains(&&*key.name));
        let pairs = std::iter::from_fn(|| {
            current.set(keys.next());
            current.get().map(|key| (&*key.name, key.value.clone()))
        });
        T::deserialize(MapDeserializer::<_, toml::de::Error>::new(pairs)).map_err(|error| {
            let cause = error.message().trim().replace("expected usize", "expected a whole number");
            match current.get() {
                Some(key) => invalid(&key.location, format!("`{}`: {cause}", key.name)),
                None => invalid(&self.location, cause.replace("missing field", "the rule lacks")),
            }
        })
    }

    /// Replaces a key or, for `extend-KEY`, adds to its list or table.
    pub(crate) fn apply(&mut self, setting: Key) -> Result<(), Error> {
        let Key { name, mut value, location } = setting;
        let (name, extends) = name.strip_prefix("extend-").map_or((&*name, false), |n| (n, true));
        let index = self.list.iter().position(|key| key.name == name);
        if let Some(old) = index.filter(|_| extends).map(|index| self.list[index].value.clone()) {
            value = match (old, value) {
                (Value::Array(old), Value::Array(new)) => Value::Array([old, new].concat()),
                (single, Value::Array(new)) => Value::Array([vec![single], new].concat()),
                (Value::Table(old), Value::Table(new)) => Value::Table(old.into_iter().chain(new).collect()),
                (old, _) => {
                    let shape = if old.is_table() { "table" } else { "list" };
                    return Err(invalid(&location, format!("`extend-{name}` takes a {shape}")));
                }
            };
        }
        let key = Key { name: name.to_owned(), value, location };
        match index {
            Some(index) => self.list[index] = key,
            None => self.list.push(key),
        }
        Ok(())
    }

    /// The line of the key whose value holds this string.
    pub(crate) fn locate_value(&self, text: &str) -> &Location {
        self.list.iter().find(|key| any_text(&key.value, &|it| it == text)).map_or(&self.location, |k| &k.location)
    }
}

/// Whether a string at any depth of the value passes the test.
pub(super) fn any_text(value: &Value, test: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| any_text(item, test)),
        Value::Table(table) => table.values().any(|item| any_text(item, test)),
        other => other.as_str().is_some_and(test),
    }
}

pub(crate) fn invalid(location: &Location, message: impl Into<String>) -> Error {
    Error::invalid(&location.path, location.line, message)
}

/// The keys of a struct that derives `Deserialize`, which it tells to any deserializer.
pub(crate) fn field_names<T: DeserializeOwned>() -> &'static [&'static str] {
    struct Listener<'a>(&'a mut &'static [&'static str]);

    impl<'de> Deserializer<'de> for Listener<'_> {
        type Error = de::value::Error;

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &'static str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = fields;
            self.deserialize_any(visitor)
        }

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(de::Error::custom("only the field names are wanted"))
        }

        forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut fields: &[&str] = &[];
    let _ = T::deserialize(Listener(&mut fields));
    fields
}

/// A list that may be written as its only item.
pub(crate) struct OneOrMany<T>(pub(crate) Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = match Value::deserialize(deserializer)? {
            Value::Array(items) => items,
            single => vec![single],
        };
        let read = |item| T::deserialize(item).map_err(|error: toml::de::Error| de::Error::custom(error.message()));
        items.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }
}

impl<T: JsonSchema> JsonSchema for OneOrMany<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("OneOrMany{}", T::schema_name()).into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [item, { "type": "array", "items": item }] })
    }
}

/// The keyword that [`unlisted`] leaves in a schema.
pub(crate) const UNLISTED: &str = "x-unlisted";

/// Marks a key that serves one built-in rule. It works in any config, but editors and the manual do not offer it.
pub(crate) fn unlisted(key: &mut Schema) {
    key.insert(UNLISTED.to_owned(), true.into());
}
