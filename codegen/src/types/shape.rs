//! The simplified copy of the schemas: only what a Rust type can say.
//!
//! A shape holds every value that its schema allows, and may hold more. The validator refuses those.

use serde_json::Value;

use super::kinds::Kinds;

/// An index into the list of declarations.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Any,
    Null,
    Boolean,
    Integer(Bounds),
    Number,
    String,
    Nullable(Box<Shape>),
    List(Box<Shape>),
    Tuple(Vec<Shape>),
    Map(Box<Shape>),
    Named(Id),
}

impl Shape {
    /// The declarations that this shape mentions.
    pub fn named(&self) -> Vec<Id> {
        match self {
            Self::Named(id) => vec![*id],
            Self::Nullable(inner) | Self::List(inner) | Self::Map(inner) => inner.named(),
            Self::Tuple(items) => items.iter().flat_map(Self::named).collect(),
            _ => Vec::new(),
        }
    }
}

/// Inclusive, and infinite where the schema sets none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
}

/// Some subschemas of one document, all of which a value must satisfy.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub document: usize,
    pub pointers: Vec<String>,
}

pub struct Declaration {
    pub name: String,
    pub doc: Option<String>,
    /// What `from_json` checks.
    pub part: Part,
    pub body: Body,
}

pub enum Body {
    Struct(Record),
    /// An enum of strings.
    Choice(Vec<Choice>),
    /// An enum of objects, told apart by one property that serde takes out of them.
    Tagged {
        tag: String,
        variants: Vec<(Choice, Record)>,
    },
    /// An enum of types. With no tests, the kind of JSON value is enough for serde to choose.
    Union {
        variants: Vec<Variant>,
        tests: Vec<Test>,
    },
    Alias(Shape),
    Newtype(Shape),
    /// A type of the user's.
    Custom(String),
}

impl Body {
    /// The shape of each field or variant, in order.
    pub fn members(&self) -> Vec<Shape> {
        match self {
            Self::Struct(record) => record.members().collect(),
            Self::Tagged { variants, .. } => variants
                .iter()
                .flat_map(|(_, record)| record.members())
                .collect(),
            Self::Union { variants, .. } => variants
                .iter()
                .map(|variant| variant.shape.clone())
                .collect(),
            Self::Alias(shape) | Self::Newtype(shape) => vec![shape.clone()],
            Self::Choice(_) | Self::Custom(_) => Vec::new(),
        }
    }

    pub fn records_mut(&mut self) -> Vec<&mut Record> {
        match self {
            Self::Struct(record) => vec![record],
            Self::Tagged { variants, .. } => {
                variants.iter_mut().map(|(_, record)| record).collect()
            }
            _ => Vec::new(),
        }
    }
}

pub struct Record {
    pub fields: Vec<Field>,
    /// The values of the other keys, if they are kept.
    pub extra: Option<Shape>,
    pub is_closed: bool,
}

impl Record {
    fn members(&self) -> impl Iterator<Item = Shape> {
        let extra = self.extra.clone().map(|values| Shape::Map(values.into()));
        self.fields
            .iter()
            .map(|field| field.shape.clone())
            .chain(extra)
    }
}

pub struct Field {
    pub name: String,
    pub key: String,
    pub doc: Option<String>,
    pub shape: Shape,
    pub presence: Presence,
}

#[derive(PartialEq)]
pub enum Presence {
    Required,
    /// One more `Option` around the shape, so that absent differs from every value, `null` too.
    Optional,
    Default(Value),
}

pub struct Choice {
    pub name: String,
    pub value: String,
    pub doc: Option<String>,
}

pub struct Variant {
    pub name: String,
    pub doc: Option<String>,
    pub shape: Shape,
}

/// A value is read as the variant of the first test that it passes.
pub struct Test {
    pub variant: usize,
    pub condition: Condition,
}

pub enum Condition {
    Kinds(Kinds),
    Tag { key: String, values: Vec<String> },
    Schema(Kinds, Part),
}
