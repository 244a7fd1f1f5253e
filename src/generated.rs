//! What code from `mcpwright-codegen` calls.

use std::sync::OnceLock;

use mcpwright_contract::json::Document;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::{Fault, Faults, Server, Validator};

/// Includes the module that `mcpwright_codegen::Generator` wrote in the build script.
///
/// Write `mod contract { mcpwright::include_contract!(); }`. If the generator was given a `name`,
/// pass that: `include_contract!("billing")`.
#[macro_export]
macro_rules! include_contract {
    () => {
        $crate::include_contract!("contract");
    };
    ($name:literal) => {
        ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR", "`include_contract!` needs a build.rs that calls `mcpwright_codegen::Generator::generate`"),
            "/",
            $name,
            ".rs"
        ));
    };
}

/// Some subschemas of a definition, compiled when they are first needed.
pub struct Part {
    definition: &'static str,
    schema: &'static str,
    parts: &'static [&'static str],
    validator: OnceLock<Result<Validator, Fault>>,
}

impl Part {
    /// `schema` is a pointer into the JSON text `definition`, and `parts` are pointers into that schema.
    pub const fn new(
        definition: &'static str,
        schema: &'static str,
        parts: &'static [&'static str],
    ) -> Self {
        Self {
            definition,
            schema,
            parts,
            validator: OnceLock::new(),
        }
    }

    /// This fails only for a reference to a metaschema, without the feature `metaschemas`.
    fn validator(&self) -> &Result<Validator, Fault> {
        self.validator.get_or_init(|| {
            let definition: Value = read_json(self.definition);
            let schema = definition.pointer(self.schema).unwrap_or(&Value::Null);
            Validator::for_parts(schema, self.parts)
                .map_err(|errors| Fault::new("", errors.to_string()))
        })
    }

    /// Whether `value` satisfies all the parts.
    pub fn accepts(&self, value: &Value) -> bool {
        self.validator()
            .as_ref()
            .is_ok_and(|validator| validator.is_valid(Document::from_value(value).root()))
    }

    /// Parses, checks and reads.
    pub fn parse<T: DeserializeOwned>(&self, text: &str) -> Result<T, Faults> {
        self.validator().clone()?.parse(text)
    }
}

/// Reads a field that is there as `Some`, even if it is `null`.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// Reads JSON that the generator has checked: a definition, or a default.
pub fn read_json<T: DeserializeOwned>(text: &str) -> T {
    let document = Document::parse(text.into(), 128).expect("the generator wrote JSON");
    document
        .root()
        .read()
        .expect("the generator checked this value")
}

/// Reads the variant of a union that was chosen for `value`.
pub fn read_variant<T: DeserializeOwned, E: Error>(value: &Value) -> Result<T, E> {
    Document::from_value(value).root().read().map_err(E::custom)
}

/// A server with the `serverInfo` and `instructions` of a contract's JSON text.
pub fn described_server(name: &str, version: &str, contract: &str) -> Server {
    let contract: Value = read_json(contract);
    let mut server = Server::new(name, version);
    for (member, value) in contract["serverInfo"].as_object().into_iter().flatten() {
        server = server.info(member, value.clone());
    }
    contract["instructions"]
        .as_str()
        .into_iter()
        .fold(server, Server::instructions)
}
