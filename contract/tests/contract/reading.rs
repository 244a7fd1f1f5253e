//! Parsing, and typed values.

use std::collections::BTreeMap;

use mcpwright_contract::json::Document;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::parse;

fn read<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    parse(text).root().read().map_err(|fault| fault.to_string())
}

#[derive(Debug, Deserialize, PartialEq)]
struct Days {
    days: u8,
}

#[test]
fn a_whole_float_is_an_integer_in_every_kind_of_type() {
    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(tag = "kind")]
    enum Tagged {
        Stay { days: i8 },
    }
    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(untagged)]
    enum Untagged {
        Count(u8),
        Ratio(f64),
    }
    #[derive(Debug, Deserialize, PartialEq)]
    struct Flat {
        #[serde(flatten)]
        inner: Days,
    }
    assert_eq!(read(r#"{"days": 3e1}"#), Ok(Days { days: 30 }));
    assert_eq!(
        read(r#"{"kind": "Stay", "days": -30.0}"#),
        Ok(Tagged::Stay { days: -30 })
    );
    assert_eq!(
        read("[30.0, 0.5]"),
        Ok([Untagged::Count(30), Untagged::Ratio(0.5)])
    );
    assert_eq!(
        read(r#"{"days": 30.0}"#),
        Ok(Flat {
            inner: Days { days: 30 }
        })
    );
    assert_eq!(read::<Value>("[30.0]").unwrap().to_string(), "[30.0]");
}

#[test]
fn a_number_that_does_not_fit_is_a_fault_with_a_pointer() {
    assert_eq!(
        read::<Vec<Days>>(r#"[{"days": 1}, {"days": 256}]"#).unwrap_err(),
        "/1/days: expected an integer from 0 to 255, got 256"
    );
    assert!(
        read::<Vec<u64>>("[18446744073709551616]")
            .unwrap_err()
            .starts_with("/0: expected an integer from 0 to 18446744073709551615")
    );
    assert!(
        read::<Vec<f32>>("[1e300]")
            .unwrap_err()
            .starts_with("/0: expected a number from -3.4e38")
    );
    assert_eq!(read("18446744073709551615"), Ok(u64::MAX));
    // Both were rounded when they were parsed.
    assert!(read::<i64>("-9223372036854775809").is_err());
    assert!(
        read::<u64>("9007199254740993.0")
            .unwrap_err()
            .contains("in plain digits")
    );
}

#[test]
fn keys_enums_and_tuples_read_as_in_serde_json() {
    #[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
    enum Shape {
        Dot,
        Pair(u8, u8),
        Span { days: u8 },
    }
    assert_eq!(read(r#"{"7": true}"#), Ok(BTreeMap::from([(7u8, true)])));
    assert_eq!(
        read(r#"{"Dot": null}"#),
        Ok(BTreeMap::from([(Shape::Dot, ())]))
    );
    assert_eq!(
        read(r#"["Dot", {"Pair": [1, 2]}, {"Span": {"days": 3}}]"#),
        Ok([Shape::Dot, Shape::Pair(1, 2), Shape::Span { days: 3 }])
    );
    assert_eq!(
        read::<(u8, u8)>("[1, 2, 3]").unwrap_err(),
        "expected 2 items, got 3"
    );
    assert_eq!(
        read::<BTreeMap<u8, u8>>(r#"{"a/b": 1}"#).unwrap_err(),
        r#"/a~1b: expected u8, got "a/b""#
    );
    assert_eq!(
        read::<Days>("{}").unwrap_err(),
        "/days: required, but missing"
    );
    assert!(read::<Days>("[1]").is_err());
}

#[test]
fn two_spellings_of_a_numeric_key_cannot_become_one() {
    assert_eq!(
        read::<BTreeMap<i8, u8>>(r#"{"7": 1, "-7": 2}"#)
            .unwrap()
            .len(),
        2
    );
    for key in ["07", "+7", "-0"] {
        assert!(
            read::<BTreeMap<i8, u8>>(&format!(r#"{{"{key}": 1}}"#)).is_err(),
            "{key}"
        );
    }
}

#[test]
fn members_can_be_left_out() {
    let rest: Value = parse(r#"{"a": 1, "b": [2]}"#)
        .root()
        .read_without(&["a".to_owned()])
        .unwrap();
    assert_eq!(rest, json!({"b": [2]}));
}

#[test]
fn a_parse_error_names_its_cause() {
    let cause = |text: &[u8]| Document::parse(text.to_vec(), 2).unwrap_err().to_string();
    assert_eq!(cause(b"[[[1]]]"), "JSON nested more than 2 deep");
    assert!(cause(b"\"\xff\"").contains("not valid UTF-8"));
    assert!(cause(b"").contains("ends too soon"));
    assert!(cause(b"[1e999]").contains("a number"));
    assert!(cause(br#"{"a" 1}"#).contains("expected `:`"));
    assert!(Document::parse(b"[[1]]".to_vec(), 2).is_ok());
}
