//! The types as a user meets them. That these tests compile is half of what they check.

use mcpwright::json;

use crate::{from_objects, from_order_schema, from_references, from_unions, from_values};

#[test]
fn absent_null_and_empty_stay_apart() {
    use from_values::contract::PresenceInput;

    let absent = PresenceInput::from_json(r#"{"must": null}"#).unwrap();
    assert_eq!(
        (absent.clearable, absent.tags, absent.anything),
        (None, None, None)
    );
    let given = PresenceInput::from_json(
        r#"{"must": 1, "clearable": null, "tags": [], "anything": null, "lax": null}"#,
    )
    .unwrap();
    assert_eq!(
        (given.clearable, given.tags, given.anything),
        (Some(None), Some(vec![]), Some(json!(null)))
    );
    assert_eq!(given.lax, None::<String>);
}

#[test]
fn valid_defaults_are_applied_and_others_are_not() {
    use from_values::contract::{DefaultsInput, DefaultsOrder};

    let input = DefaultsInput::from_json("{}").unwrap();
    assert_eq!(input, DefaultsInput::default());
    assert_eq!(
        (input.limit, input.order, input.window.days),
        (20_u32, DefaultsOrder::NewestFirst, 7_i64)
    );
    assert_eq!((input.wrong_type, input.too_small), (None, None));
}

#[test]
fn a_nested_type_checks_its_own_schema() {
    use from_objects::contract::NestedLabel;

    assert_eq!(
        NestedLabel::from_json(r#"{"name": "bug"}"#),
        Ok(NestedLabel::new("bug"))
    );
    assert_eq!(
        NestedLabel::from_json(r#"{"name": ""}"#)
            .unwrap_err()
            .iter()
            .next()
            .unwrap()
            .pointer(),
        "/name"
    );
}

#[test]
fn a_shared_definition_is_one_type() {
    use from_references::contract::{Address, BillInput, ShipInput};

    let address = Address::new("Oslo");
    assert_eq!(
        ShipInput::new(address.clone()).to,
        BillInput::new(address).to
    );
}

#[test]
fn a_tag_chooses_the_variant() {
    use from_unions::contract::{TaggedInput, TaggedShape};

    let input = TaggedInput::from_json(r#"{"shape": {"kind": "circle", "radius": 2}}"#).unwrap();
    assert_eq!(input.shape, TaggedShape::Circle { radius: 2.0 });
}

#[test]
fn a_constraint_chooses_between_like_branches() {
    use from_unions::contract::{OverlappingInput, OverlappingTarget};

    let target = |text| OverlappingInput::from_json(text).unwrap().target.unwrap();
    assert!(matches!(
        target(r#"{"target": {"id": "abc"}}"#),
        OverlappingTarget::Short(_)
    ));
    assert!(matches!(
        target(r#"{"target": {"id": "abcdef"}}"#),
        OverlappingTarget::Long(_)
    ));
}

#[test]
fn a_bare_schema_has_a_type_and_a_validator() {
    use from_order_schema::{Line, Order, Sku, validators};

    let sku: Sku = "A-1".to_owned();
    let order = Order::new(vec![Line::new(sku, 2)]);
    assert_eq!(validators::SCHEMA.check_value(&json!(order)), Ok(()));
    assert!(Order::from_json(r#"{"lines": []}"#).is_err());
}
