//! From bytes to a checked, typed value: ours, and the two ways of the `jsonschema` crate.
//!
//! `cargo bench -p mcpwright-suites --features shared --bench validator`

use std::fmt;
use std::hint::black_box;
use std::time::Instant;

use jsonschema::json::JsonText;
use mcpwright_contract::json::Document;
use mcpwright_contract::schema::Validator;
use mcpwright_contract::schema::sample::Sampler;
use mcpwright_suites::catalogs;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, json};

const ROUNDS: usize = 41;

struct Case {
    text: Vec<u8>,
    ours: Validator,
    on_value: jsonschema::Validator,
    on_text: jsonschema::Validator<JsonText>,
}

impl Case {
    fn new(schema: &Value, value: &Value) -> Self {
        Self {
            text: value.to_string().into_bytes(),
            ours: Validator::new(schema).unwrap(),
            on_value: jsonschema::options()
                .should_validate_formats(true)
                .build(schema)
                .unwrap(),
            on_text: jsonschema::options_for::<JsonText>()
                .should_validate_formats(true)
                .build(schema)
                .unwrap(),
        }
    }

    /// The parser works in place, so the copy of the text is counted against us.
    fn ours<T: DeserializeOwned>(&self) {
        let document = Document::parse(self.text.clone(), Validator::DEFAULT_DEPTH).unwrap();
        self.ours.check(document.root()).unwrap();
        black_box(document.root().read::<T>().unwrap());
    }

    fn by_value<T: DeserializeOwned>(&self) {
        let value = serde_json::from_slice(&self.text).unwrap();
        assert!(self.on_value.is_valid(&value));
        black_box(serde_json::from_value::<T>(value).unwrap());
    }

    fn by_text<T: DeserializeOwned>(&self) {
        assert!(
            self.on_text
                .is_valid(JsonText::parse(&self.text).unwrap().root())
        );
        black_box(serde_json::from_slice::<T>(&self.text).unwrap());
    }
}

/// The median microseconds of each way for one of `count` things. The ways take turns.
fn medians<const N: usize>(count: usize, ways: [&dyn Fn(); N]) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        for (way, times) in ways.iter().zip(&mut times) {
            let start = Instant::now();
            way();
            times.push(start.elapsed().as_secs_f64() * 1e6 / count as f64);
        }
    }
    times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1)
}

fn compare<T: DeserializeOwned>(name: &str, cases: &[Case], repeats: usize) {
    let all = |way: fn(&Case)| {
        move || {
            cases
                .iter()
                .for_each(|case| (0..repeats).for_each(|_| way(case)))
        }
    };
    let ways: [&dyn Fn(); 3] = [
        &all(Case::ours::<T>),
        &all(Case::by_value::<T>),
        &all(Case::by_text::<T>),
    ];
    let [ours, value, text] = medians(cases.len() * repeats, ways);
    println!(
        "| {name} | {ours:.2} | {value:.2} ({:.1}×) | {text:.2} ({:.1}×) |",
        value / ours,
        text / ours
    );
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only reading it is measured")]
struct Row {
    id: u64,
    sku: String,
    name: String,
    price: f64,
    active: bool,
}

fn rows(count: usize) -> Case {
    let properties = json!({
        "id": {"type": "integer", "minimum": 0},
        "sku": {"type": "string", "pattern": "^[A-Z]{3}-[0-9]{4}$"},
        "name": {"type": "string", "minLength": 1, "maxLength": 80},
        "price": {"type": "number", "minimum": 0, "maximum": 10_000},
        "active": {"type": "boolean"},
    });
    let required = ["id", "sku", "name", "price", "active"];
    let row = json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
    let value = |id| json!({"id": id, "sku": format!("ABC-{id:04}"), "name": format!("The article numbered {id}"), "price": id as f64 + 0.25, "active": id % 2 == 0});
    Case::new(
        &json!({"type": "array", "items": row}),
        &(0..count).map(value).collect(),
    )
}

/// Stands in for the type of any schema: like a struct, it owns its strings and keeps no keys.
#[expect(dead_code, reason = "only reading it is measured")]
enum Typed {
    Scalar,
    Text(String),
    Parts(Vec<Typed>),
}

impl<'de> Deserialize<'de> for Typed {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::Scalar)
    }
}

macro_rules! scalars {
    ($($visit:ident($($type:ty)?))*) => {$(
        fn $visit<E>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(Self::Scalar)
        }
    )*};
}

impl<'de> Visitor<'de> for Typed {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    scalars! { visit_unit() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self::Text(text.to_owned()))
    }

    fn visit_string<E>(self, text: String) -> Result<Self, E> {
        Ok(Self::Text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Self::Parts)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self, A::Error> {
        while let Some((IgnoredAny, member)) = members.next_entry::<_, Self>()? {
            black_box(member);
        }
        Ok(Self::Scalar)
    }
}

fn main() {
    let schemas = catalogs::schemas();
    let mut sampler = Sampler::new(0);
    let sampled = |(_, schema): &(String, Value)| {
        Some(Case::new(
            schema,
            &sampler.valid(&Validator::new(schema).ok()?)?,
        ))
    };
    let real: Vec<_> = schemas.iter().filter_map(sampled).collect();
    println!(
        "| µs | mcpwright | `Value` and jsonschema | jsonschema's `json-text` |\n| --- | --- | --- | --- |"
    );
    compare::<Typed>(
        &format!("{} real schemas, one call each", real.len()),
        &real,
        1,
    );
    compare::<Typed>("The same, eight calls in a row", &real, 8);
    compare::<Vec<Row>>("2 rows, 200 bytes", &[rows(2)], 500);
    compare::<Vec<Row>>("1,000 rows, 100 KB", &[rows(1000)], 1);
    let compile = |way: fn(&Value)| schemas.iter().for_each(|(_, schema)| way(schema));
    let ways: [&dyn Fn(); 2] = [&|| compile(|schema| drop(Validator::new(schema))), &|| {
        compile(|schema| drop(jsonschema::validator_for(schema)))
    }];
    let [ours, theirs] = medians(schemas.len(), ways);
    println!(
        "| Compiling a real schema | {ours:.2} | {theirs:.2} ({:.1}×) | |",
        theirs / ours
    );
}
