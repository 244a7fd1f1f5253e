//! `x-mcp-header`: the arguments that clients mirror into HTTP headers.

use serde_json::Value;

use crate::name::check_header_name;
use crate::schema::types::type_names;
use crate::schema::walk::for_each_subschema;

const KEYWORD: &str = "x-mcp-header";

/// An argument that travels in an `Mcp-Param-*` header as well as in the body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MirroredParameter {
    /// The header's name, after `Mcp-Param-`.
    pub header: String,
    /// The property names that lead to the argument.
    pub path: Vec<String>,
}

/// The mirrored arguments of an input schema, or each broken rule as a JSON Pointer and a message.
pub fn mirrored_parameters(
    input_schema: &Value,
) -> Result<Vec<MirroredParameter>, Vec<(String, String)>> {
    let mut search = Search::default();
    search.visit(input_schema, "", Some(&[]));
    if search.mistakes.is_empty() {
        Ok(search.found)
    } else {
        Err(search.mistakes)
    }
}

#[derive(Default)]
struct Search {
    found: Vec<MirroredParameter>,
    mistakes: Vec<(String, String)>,
}

impl Search {
    /// `path` is known only while every step from the root is a property.
    fn visit(&mut self, schema: &Value, pointer: &str, path: Option<&[String]>) {
        if let Some(header) = schema.get(KEYWORD) {
            match self.parameter(schema, header, path) {
                Ok(parameter) => self.found.push(parameter),
                Err(message) => self
                    .mistakes
                    .push((format!("{pointer}/{KEYWORD}"), message)),
            }
        }
        for_each_subschema(schema, |step, child| {
            let property = step.name.filter(|_| step.keyword == "properties");
            let path = path
                .zip(property)
                .map(|(path, name)| [path, &[name.to_owned()]].concat());
            self.visit(child, &format!("{pointer}{step}"), path.as_deref());
        });
    }

    fn parameter(
        &self,
        schema: &Value,
        header: &Value,
        path: Option<&[String]>,
    ) -> Result<MirroredParameter, String> {
        let header = header.as_str().ok_or("a header name must be a string")?;
        check_header_name(header)?;
        let path = path.filter(|path| !path.is_empty()).ok_or(
            "only a property reached through `properties` alone can be a header: not one in an array, a union or a reference",
        )?;
        if !is_primitive(schema) {
            return Err("only a string, an integer or a boolean can be a header".to_owned());
        }
        if self
            .found
            .iter()
            .any(|other| other.header.eq_ignore_ascii_case(header))
        {
            return Err(format!(
                "the header `{header}` is used twice; header names ignore case"
            ));
        }
        Ok(MirroredParameter {
            header: header.to_owned(),
            path: path.to_vec(),
        })
    }
}

fn is_primitive(schema: &Value) -> bool {
    let mut names = type_names(schema).filter(|name| *name != "null").peekable();
    names.peek().is_some() && names.all(|name| matches!(name, "string" | "integer" | "boolean"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nested_properties_are_found() {
        let schema = json!({"properties": {"a/b": {"properties": {"c": {"type": "string", KEYWORD: "Region"}}}}});
        let found = mirrored_parameters(&schema).unwrap();
        assert_eq!(
            found,
            [MirroredParameter {
                header: "Region".into(),
                path: vec!["a/b".into(), "c".into()]
            }]
        );
    }

    #[test]
    fn every_broken_rule_is_reported() {
        let schema = json!({"properties": {
            "first": {"type": "string", KEYWORD: "Id"},
            "again": {"type": "string", KEYWORD: "ID"},
            "float": {"type": "number", KEYWORD: "Float"},
            "nothing": {"type": ["null"], KEYWORD: "Nothing"},
            "spaced": {"type": "string", KEYWORD: "a b"},
            "list": {"items": {"type": "string", KEYWORD: "Item"}},
        }});
        let places: Vec<_> = mirrored_parameters(&schema)
            .unwrap_err()
            .into_iter()
            .map(|(place, _)| place)
            .collect();
        assert_eq!(
            places,
            ["again", "float", "nothing", "spaced", "list/items"]
                .map(|name| format!("/properties/{name}/{KEYWORD}"))
        );
    }
}
