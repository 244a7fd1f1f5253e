//! A misspelt name is a warning at its line, and a name of the author's own is none.

use mcpwright_codegen::Generator;
use mcpwright_codegen::load::Input;

fn warnings(contract: &str) -> Vec<(usize, String)> {
    let module = Generator::new()
        .contract(Input::bytes("c.yaml", contract))
        .render()
        .unwrap();
    let warnings = module.warnings.into_iter();
    warnings
        .map(|found| (found.place.unwrap().line(), found.message))
        .collect()
}

#[test]
fn a_near_miss_names_what_was_meant() {
    let contract = "\
$defs:
  Limit: { type: integer, maximun: 50 } # maximum
tools:
  - name: a
    outputShema: { type: object } # outputSchema
    taskSupport: optional # execution.taskSupport
    annotations: { readOnly: true } # readOnlyHint
    inputSchema:
      type: object
      properties:
        limit: { $ref: '#/$defs/Limit' }
        since: { type: string, format: datetime } # date-time
        link: { type: string, format: url } # uri
        kind: { tpye: string } # type
        count: { type: integer, min: 1 } # minimum
        team: { type: string, x-mcp-heder: Team } # x-mcp-header
  - name: b
    inputSchema: { type: object, properties: { limit: { $ref: '#/$defs/Limit' } } }
resources:
  - { name: r, uri: 'a://b', mimetype: text/plain } # mimeType
prompts:
  - { name: p, args: [] } # arguments
  - { name: q, arguments: [{ name: a, requird: true }] } # required
promts: [] # prompts
";
    let mut found = warnings(contract);
    found.sort();
    let expected = (1..).zip(contract.lines());
    let expected =
        Vec::from_iter(expected.filter_map(|(line, text)| Some((line, text.split_once(" # ")?.1))));
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for ((line, message), (expected_line, meant)) in found.iter().zip(expected) {
        let advice = format!("did you mean `{meant}`?");
        assert!(
            *line == expected_line && message.ends_with(&advice),
            "{line}: {message}"
        );
    }
}

#[test]
fn an_extension_is_no_near_miss() {
    let contract = "\
tools:
  - name: a
    tags: [a]
    x-title: A
    _meta: { nmae: a }
    annotations: { streamingHint: true }
    inputSchema:
      type: object
      $comment: a
      _def: {}
      properties:
        maximun: { type: string, format: json, example: a, optional: true, note: a }
        id: { type: string, format: ulid, default: a, x-enum: [a], when: a }
";
    assert_eq!(warnings(contract), []);
}
