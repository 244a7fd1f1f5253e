//! What a contract says to no effect, most often because a name is misspelt.

use serde_json::{Map, Value};

use crate::constraint::STANDARD_FORMATS;
use crate::schema::Draft;
use crate::schema::walk::for_each_descendant;
use crate::text::{brief, pointer_segment};

/// The name of the rule behind [`keywords`].
pub const KEYWORD_RULE: &str = "ignored-keyword";

/// The keywords that constrain, where a slip lets bad values through unnoticed.
const CONSTRAINING: [&str; 37] = [
    "$dynamicRef",
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "const",
    "contains",
    "dependentRequired",
    "dependentSchemas",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "if",
    "items",
    "maxContains",
    "maximum",
    "maxItems",
    "maxLength",
    "maxProperties",
    "minContains",
    "minimum",
    "minItems",
    "minLength",
    "minProperties",
    "multipleOf",
    "not",
    "oneOf",
    "pattern",
    "patternProperties",
    "prefixItems",
    "properties",
    "propertyNames",
    "required",
    "unevaluatedItems",
    "unevaluatedProperties",
    "uniqueItems",
];

/// The other keywords that are worth suggesting.
const OTHER_KEYWORDS: [&str; 15] = [
    "$defs",
    "$ref",
    "default",
    "definitions",
    "dependencies",
    "deprecated",
    "description",
    "else",
    "examples",
    "readOnly",
    "then",
    "title",
    "type",
    "writeOnly",
    "x-mcp-header",
];

/// A keyword of OpenAPI and a format of identifiers, each one letter from a standard name.
const LOOK_ALIKES: [&str; 2] = ["example", "ulid"];

/// The JSON Pointer of each keyword that has no effect, and why it has none.
pub fn keywords(root: &Value) -> Vec<(String, String)> {
    let (draft, mut found) = (Draft::of(root), Vec::new());
    for_each_descendant(root, |at, schema| {
        for keyword in schema.as_object().into_iter().flat_map(Map::keys) {
            let message = why_ignored(keyword, schema, draft)
                .map(|reason| format!("{} has no effect{reason}", brief(keyword)))
                .or_else(|| (keyword == "format").then(|| misspelt_format(&schema[keyword]))?);
            found.extend(
                message.map(|message| (format!("{at}/{}", pointer_segment(keyword)), message)),
            );
        }
    });
    found
}

fn why_ignored(keyword: &str, schema: &Value, draft: Draft) -> Option<String> {
    let constrains = CONSTRAINING.contains(&keyword);
    let is_draft_07 = draft == Draft::Draft07;
    match keyword {
        "nullable" => (schema[keyword] == true).then(|| r#"; add "null" to `type`"#.to_owned()),
        _ if constrains && !draft.knows(keyword) => Some(format!(
            " in {}",
            if is_draft_07 { "draft-07" } else { "2020-12" }
        )),
        _ if constrains => (is_draft_07 && schema.get("$ref").is_some())
            .then(|| " beside `$ref` in draft-07".to_owned()),
        _ if OTHER_KEYWORDS.contains(&keyword) => None,
        _ => meant(keyword, CONSTRAINING.into_iter().chain(OTHER_KEYWORDS))
            .map(|meant| format!("; did you mean `{meant}`?")),
    }
}

fn misspelt_format(format: &Value) -> Option<String> {
    let meant = match format.as_str()? {
        name if STANDARD_FORMATS.contains(&name) => return None,
        "url" => "uri",
        "guid" => "uuid",
        // `json` is not short for `json-pointer`.
        name => mistyped(name, STANDARD_FORMATS)?,
    };
    Some(format!(
        "the format {} is not checked; did you mean `{meant}`?",
        brief(format)
    ))
}

/// The name in `known` that the unknown name `given` mistypes or shortens.
///
/// Unknown names are legal here, so this is much stricter than [`nearest`](crate::text::nearest).
pub fn meant<'a>(given: &str, known: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    // A prefix marks an extension, which can be a slip only for a name with the same mark.
    let mark = ["x-", "_", "$"]
        .into_iter()
        .find(|mark| given.starts_with(mark));
    let known = known.filter(|name| name.starts_with(mark.unwrap_or_default()));
    mistyped(given, known.clone()).or_else(|| {
        let whole = plain(given);
        let stem = whole.strip_suffix('s').unwrap_or(&whole);
        known
            .filter(|name| mark.is_none() && stem.len() >= 3 && plain(name).starts_with(stem))
            .filter(|_| !LOOK_ALIKES.contains(&given))
            .min_by_key(|name| name.len())
    })
}

fn mistyped<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if given.len() > 32 || LOOK_ALIKES.contains(&given) {
        return None;
    }
    let given = plain(given);
    let scored = known.into_iter().filter_map(|name| {
        let candidate = plain(name);
        let allowed = match candidate.len() {
            10.. => 2,
            7.. => 1,
            // A short word with another first letter is another word: `when`, `cuid`.
            4.. => usize::from(given.chars().next() == candidate.chars().next()),
            _ => 0,
        };
        let distance = strsim::osa_distance(&given, &candidate);
        (distance <= allowed).then_some((distance, name))
    });
    scored
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

fn plain(name: &str) -> String {
    name.replace(['_', '-', '$', ' '], "").to_lowercase()
}
