//! What the macros and derived schemas both need to know about JSON Schema's keywords.

/// The formats that JSON Schema 2020-12 defines.
pub const STANDARD_FORMATS: [&str; 19] = [
    "date",
    "date-time",
    "duration",
    "email",
    "hostname",
    "idn-email",
    "idn-hostname",
    "ipv4",
    "ipv6",
    "iri",
    "iri-reference",
    "json-pointer",
    "regex",
    "relative-json-pointer",
    "time",
    "uri",
    "uri-reference",
    "uri-template",
    "uuid",
];

/// A lower and an upper bound on the same quantity.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The keyword of the lower bound.
    pub lower: &'static str,
    /// The keyword of the upper bound.
    pub upper: &'static str,
}

/// Every pair of keywords that can leave no value between them.
pub const BOUNDS: [Bounds; 7] = [
    Bounds::new("minimum", "maximum"),
    Bounds::new("minimum", "exclusiveMaximum"),
    Bounds::new("exclusiveMinimum", "maximum"),
    Bounds::new("exclusiveMinimum", "exclusiveMaximum"),
    Bounds::new("minLength", "maxLength"),
    Bounds::new("minItems", "maxItems"),
    Bounds::new("minProperties", "maxProperties"),
];

impl Bounds {
    const fn new(lower: &'static str, upper: &'static str) -> Self {
        Self { lower, upper }
    }

    /// Whether no value lies between these two limits.
    pub fn is_empty(self, lower: f64, upper: f64) -> bool {
        let is_open = self.lower.starts_with("exclusive") || self.upper.starts_with("exclusive");
        lower > upper || (is_open && lower == upper)
    }
}

/// The one JSON type that a keyword speaks of. It has no effect on values of other types.
pub fn constrained_type(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => "number",
        "minLength" | "maxLength" | "pattern" | "format" | "contentEncoding"
        | "contentMediaType" => "string",
        "minItems" | "maxItems" | "uniqueItems" | "items" | "prefixItems" => "array",
        "minProperties"
        | "maxProperties"
        | "properties"
        | "required"
        | "patternProperties"
        | "additionalProperties"
        | "dependentRequired" => "object",
        _ => return None,
    })
}

/// Notes that `#[mcp_type]` and `#[schema]` leave in a schema for its rewrite, which removes them.
pub mod note {
    /// What `#[schema]` could not apply.
    pub const MISTAKES: &str = "x-mcpwright-mistakes";
    /// A property's other names.
    pub const FIELD_ALIASES: &str = "x-mcpwright-field-aliases";
    /// A variant's other names.
    pub const VARIANT_ALIASES: &str = "x-mcpwright-variant-aliases";
    /// The property that holds a variant's name.
    pub const VARIANT_TAG: &str = "x-mcpwright-variant-tag";
    /// On the property that is a struct's own tag: whether serde also reads it.
    pub const STRUCT_TAG: &str = "x-mcpwright-struct-tag";
    /// The author wrote the `format`, so it must not be dropped.
    pub const CHOSEN_FORMAT: &str = "x-mcpwright-chosen-format";
}
