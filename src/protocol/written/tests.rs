use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Serializer;
use serde::ser::SerializeSeq;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::*;

/// Every part of serde's data model.
#[derive(Clone, Debug, Serialize)]
enum Sample {
    Unit,
    #[serde(rename = "a \"quoted\"\nname")]
    Narrow(i8, u16, i32, u32),
    Wide(i64, u64),
    Floats(f32, f64),
    Text(String, char),
    Bytes(#[serde(serialize_with = "as_bytes")] Vec<u8>),
    Empty(Marker, (), Pair, Wrapper),
    List(Vec<Sample>),
    Maybe(Option<Box<Sample>>),
    Fields {
        flag: bool,
        #[serde(rename = "back\\slash")]
        inner: Box<Sample>,
    },
    Named(BTreeMap<String, Sample>),
    Keyed(BTreeMap<i64, bool>, BTreeMap<bool, ()>, BTreeMap<char, u8>),
    Tagged(Tagged),
}

#[derive(Clone, Debug, Serialize)]
struct Marker;

#[derive(Clone, Debug, Serialize)]
struct Pair(Marker, [u8; 0]);

#[derive(Clone, Debug, Serialize)]
struct Wrapper(u8);

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind")]
struct Tagged {
    #[serde(flatten)]
    rest: BTreeMap<u8, String>,
}

fn as_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

fn samples() -> impl Strategy<Value = Sample> {
    use proptest::collection::{btree_map, vec};

    let text = || prop_oneof!["[a-z,]{0,70}", "[\"\\\\\\x00-\\x1f,aé😀]{0,9}"];
    let leaf = prop_oneof![
        Just(Sample::Unit),
        Just(Sample::Empty(Marker, (), Pair(Marker, []), Wrapper(7))),
        any::<(i8, u16, i32, u32)>().prop_map(|(a, b, c, d)| Sample::Narrow(a, b, c, d)),
        any::<(i64, u64)>().prop_map(|(a, b)| Sample::Wide(a, b)),
        any::<(f32, f64)>().prop_map(|(a, b)| Sample::Floats(a, b)),
        (text(), any::<char>()).prop_map(|(a, b)| Sample::Text(a, b)),
        vec(any::<u8>(), 0..40).prop_map(Sample::Bytes),
        any::<(BTreeMap<i64, bool>, BTreeMap<bool, ()>, BTreeMap<char, u8>)>()
            .prop_map(|(a, b, c)| Sample::Keyed(a, b, c)),
        btree_map(any::<u8>(), text(), 0..3).prop_map(|rest| Sample::Tagged(Tagged { rest })),
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Sample::List),
            proptest::option::of(inner.clone().prop_map(Box::new)).prop_map(Sample::Maybe),
            (any::<bool>(), inner.clone().prop_map(Box::new))
                .prop_map(|(flag, inner)| Sample::Fields { flag, inner }),
            btree_map(text(), inner, 0..4).prop_map(Sample::Named),
        ]
    })
}

/// The text, after checking that its copy and its tape say the same.
fn agreed_text(value: &impl Serialize) -> String {
    let mut written = Written::of(value).unwrap();
    let (text, mut copy) = (
        String::from_utf8(written.text().to_vec()).unwrap(),
        vec![b'['],
    );
    written.write_quoted(&mut copy);
    assert_eq!(copy.len(), 1 + written.quoted_length());
    assert_eq!(
        String::from_utf8(copy).unwrap(),
        format!("[{}", json!(text))
    );
    let describe = |json: Json<'_>| (json.to_value(), format!("{json:?}"));
    let parsed = Document::inspect(text.as_bytes(), OUTPUT_DEPTH, describe).unwrap();
    assert_eq!(written.inspect(describe).unwrap(), parsed);
    written.recycle();
    text
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_value_is_written_as_serde_json_writes_it_and_recorded_as_it_parses(sample in samples()) {
        prop_assert_eq!(agreed_text(&sample), serde_json::to_string(&sample).unwrap());
    }
}

#[test]
fn raw_json_and_huge_integers_keep_their_digits_on_one_line() {
    let raw = RawValue::from_string("{\r\n\t\"a\": [1.50, \"\\n\"]}".to_owned()).unwrap();
    let keyed = BTreeMap::from([(i128::MIN, &raw)]);
    assert_eq!(
        agreed_text(&(keyed, u128::MAX, "after")),
        format!(
            r#"[{{"{}":{{   "a": [1.50, "\n"]}}}},{},"after"]"#,
            i128::MIN,
            u128::MAX
        )
    );
}

#[test]
fn what_json_cannot_express_is_refused() {
    let refusal = |written: Result<_, Error>| written.unwrap_err().to_string();
    assert!(refusal(Written::of(&[f64::NAN])).contains("NaN"));
    assert!(refusal(Written::of(&Some(f32::NEG_INFINITY))).contains("-inf"));
    assert!(refusal(Written::of(&BTreeMap::from([((1, 2), 3)]))).contains("key must be"));
    assert!(refusal(Written::of(&BTreeMap::from([((), 3)]))).contains("key must be"));
}

#[test]
fn a_value_that_is_too_deep_or_half_written_is_not_shown() {
    struct Careless;
    impl Serialize for Careless {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut items = serializer.serialize_seq(None)?;
            let _ = items.serialize_element(&[f64::NAN]);
            items.end()
        }
    }
    let deep = (0..=OUTPUT_DEPTH).fold(Value::Null, |inner, _| Value::Array(vec![inner]));
    assert!(Written::of(&deep).unwrap().inspect(|_| ()).is_err());
    assert!(Written::of(&Careless).unwrap().inspect(|_| ()).is_err());
}
