//! Which keywords mean something.

use serde_json::Value;

use crate::schema::Draft;
use crate::text;

const VOCABULARIES: &str = "https://json-schema.org/draft/2020-12/vocab/";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Dialect {
    pub(super) is_draft_07: bool,
    pub(super) asserts_formats: bool,
    has_applicators: bool,
    has_unevaluated: bool,
    has_validation: bool,
}

impl Dialect {
    pub(super) fn of(draft: Draft) -> Self {
        Self {
            is_draft_07: draft == Draft::Draft07,
            asserts_formats: false,
            has_applicators: true,
            has_unevaluated: true,
            has_validation: true,
        }
    }

    pub(super) fn standard(uri: &str) -> Option<Self> {
        match standard_path(uri)? {
            "draft/2020-12/schema" => Some(Self::of(Draft::Draft2020)),
            "draft-07/schema" => Some(Self::of(Draft::Draft07)),
            _ => None,
        }
    }

    /// The dialect that a custom metaschema defines.
    pub(super) fn custom(metaschema: &Value) -> Result<Self, String> {
        let mut dialect = (metaschema["$schema"].as_str().and_then(Self::standard))
            .ok_or("its metaschema builds on neither 2020-12 nor draft-07")?;
        let Some(vocabularies) = metaschema["$vocabulary"].as_object() else {
            return Ok(dialect);
        };
        (
            dialect.has_applicators,
            dialect.has_unevaluated,
            dialect.has_validation,
        ) = (false, false, false);
        for (uri, is_required) in vocabularies {
            match uri.strip_prefix(VOCABULARIES) {
                Some("applicator") => dialect.has_applicators = true,
                Some("unevaluated") => dialect.has_unevaluated = true,
                Some("validation") => dialect.has_validation = true,
                Some("format-assertion") => dialect.asserts_formats = true,
                Some("core" | "meta-data" | "format-annotation" | "content") => {}
                _ if *is_required == false => {}
                _ => {
                    return Err(format!(
                        "it requires the unknown vocabulary {}",
                        text::brief(uri)
                    ));
                }
            }
        }
        Ok(dialect)
    }

    /// False for a keyword of the other draft, or of a vocabulary that is left out.
    pub(super) fn knows(self, keyword: &str) -> bool {
        let is_2020 = !self.is_draft_07;
        match keyword {
            "$anchor" | "$dynamicAnchor" | "$dynamicRef" | "contentSchema" | "deprecated" => {
                is_2020
            }
            "additionalItems" => self.is_draft_07,
            "prefixItems" | "dependentSchemas" => is_2020 && self.has_applicators,
            "unevaluatedItems" | "unevaluatedProperties" => is_2020 && self.has_unevaluated,
            "dependentRequired" | "maxContains" | "minContains" => is_2020 && self.has_validation,
            _ if self.has_applicators && self.has_validation => true,
            "additionalProperties"
            | "allOf"
            | "anyOf"
            | "contains"
            | "dependencies"
            | "else"
            | "if"
            | "items"
            | "not"
            | "oneOf"
            | "patternProperties"
            | "properties"
            | "propertyNames"
            | "then" => self.has_applicators,
            _ => self.has_validation || keyword.starts_with('$') || keyword == "format",
        }
    }
}

impl Draft {
    /// The draft that a document names, or the default.
    pub fn of(document: &Value) -> Self {
        match document["$schema"].as_str().and_then(Dialect::standard) {
            Some(dialect) if dialect.is_draft_07 => Self::Draft07,
            _ => Self::Draft2020,
        }
    }

    /// False for a keyword of the other draft.
    pub(crate) fn knows(self, keyword: &str) -> bool {
        Dialect::of(self).knows(keyword)
    }
}

/// Whether a reference leads to json-schema.org.
pub fn is_metaschema(uri: &str) -> bool {
    standard_path(uri).is_some()
}

/// The path of a URI at json-schema.org, whichever scheme it is written with.
fn standard_path(uri: &str) -> Option<&str> {
    let (_, path) = uri.split_once("://json-schema.org/")?;
    Some(path.trim_end_matches('#'))
}

/// A metaschema of 2020-12 or draft-07.
#[cfg(feature = "metaschemas")]
pub(super) fn metaschema(uri: &str) -> Result<Option<&'static Value>, String> {
    use referencing::meta;
    let document = match standard_path(uri).unwrap_or_default() {
        "draft-07/schema" => &meta::DRAFT7,
        "draft/2020-12/schema" => &meta::DRAFT202012,
        "draft/2020-12/meta/applicator" => &meta::DRAFT202012_APPLICATOR,
        "draft/2020-12/meta/content" => &meta::DRAFT202012_CONTENT,
        "draft/2020-12/meta/core" => &meta::DRAFT202012_CORE,
        "draft/2020-12/meta/format-annotation" => &meta::DRAFT202012_FORMAT_ANNOTATION,
        "draft/2020-12/meta/format-assertion" => &meta::DRAFT202012_FORMAT_ASSERTION,
        "draft/2020-12/meta/meta-data" => &meta::DRAFT202012_META_DATA,
        "draft/2020-12/meta/unevaluated" => &meta::DRAFT202012_UNEVALUATED,
        "draft/2020-12/meta/validation" => &meta::DRAFT202012_VALIDATION,
        _ => return Ok(None),
    };
    Ok(Some(document))
}

#[cfg(not(feature = "metaschemas"))]
pub(super) fn metaschema(uri: &str) -> Result<Option<&'static Value>, String> {
    match standard_path(uri) {
        Some(_) => Err("to refer to a metaschema, turn on the `metaschemas` feature".to_owned()),
        None => Ok(None),
    }
}
