//! The parser and matcher of URI templates. An input is a template and URIs, one a line.

#![no_main]

use mcpwright_contract::uri_template::{Matcher, UriTemplate};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut lines = input.split('\n');
    let Some(Ok(template)) = lines.next().map(UriTemplate::parse) else {
        return;
    };
    let matcher = Matcher::new(template.clone());
    for values in lines.filter_map(|uri| matcher.variables(uri)) {
        let mut found = 0;
        for variable in template.variables() {
            let value = values.get(&variable.name);
            assert!(value.map_or(variable.optional, |value| value.is_array() == variable.list));
            found += usize::from(value.is_some());
        }
        assert_eq!(found, values.len(), "a value came from no variable");
    }
});
