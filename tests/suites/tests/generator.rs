//! Every real catalog generates. `.ci/suites/catalogs.sh` compiles and runs the code.

use mcpwright_codegen::{Generator, load};
use mcpwright_suites::catalogs;

#[test]
fn real_catalogs_generate_with_few_fallbacks() {
    let (mut generated, mut schemas, mut fallbacks, mut refused) = (0, 0, 0, Vec::new());
    for (_, path) in catalogs::files() {
        match Generator::new().contract(&path).render() {
            Ok(module) => {
                let tools = load::contract(&[path.into()]).unwrap().value.tools;
                schemas += tools.len()
                    + tools
                        .iter()
                        .filter(|tool| tool.contains_key("outputSchema"))
                        .count();
                fallbacks += module.fallbacks;
                generated += 1;
            }
            Err(error) => refused.push(error.to_string()),
        }
    }
    println!(
        "{generated} catalogs generated; {fallbacks} of {schemas} schemas have a part that fell back"
    );
    assert!(
        matches!(refused.as_slice(), [only] if only.contains("is defined twice")),
        "{refused:#?}"
    );
    assert!(fallbacks * 100 < schemas);
}
