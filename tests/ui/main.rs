//! Each compile error, with its message and its place. Run with `TRYBUILD=overwrite` to update.

#[test]
fn mistakes_fail_to_compile() {
    trybuild::TestCases::new().compile_fail("tests/ui/fail/*.rs");
}
