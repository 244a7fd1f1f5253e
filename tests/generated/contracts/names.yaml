# Names and text that could break the generated code.
tools:
  - name: get-user
    inputSchema: &none { type: object, properties: {} }
  - { name: get_user, inputSchema: *none }
  - { name: getUser, inputSchema: *none }
  - { name: type, inputSchema: *none }
  - { name: self, inputSchema: *none }
  - { name: new, inputSchema: *none }
  - { name: len, inputSchema: *none }
  - { name: clone, inputSchema: *none }
  - { name: into_shared, inputSchema: *none }
  - { name: definitions, inputSchema: *none }
  - { name: 3d.render, inputSchema: *none }
  - { name: 天气, inputSchema: *none }
  - { name: "a \"b\" {c}", inputSchema: *none }
  - name: keywords
    description: "*/ \"#\"## \\ \u202e \u200b \0 \r\n```\npanic!()\n```\n\n    panic!()\n- a\nb\n\t[link] <b>\n> c\nd\n1. e\n      f"
    inputSchema:
      type: object
      required: [foo, gen, self]
      properties:
        { type: &text { type: string }, self: *text, Self: *text, crate: *text, gen: *text, async: *text, _: *text,
          "": *text, fooBar: *text, foo_bar: *text, Foo-Bar: *text, foo: *text, $id: *text, id: *text, "@id": *text,
          2fa: *text, "+1": *text, "-1": *text, größe: *text, 城市: *text, extra: *text, "a/b~c d%": { enum: [x] },
          from_json: { type: string, default: a }, "\"\\": *text }
      additionalProperties: true
  - name: variants
    inputSchema:
      type: object
      properties:
        operator: { enum: ["<", ">", "<=", "=", "==", "!=", "", " ", "*", "()", "[]", "{}"] }
        interval: { enum: [1m, 1M, "1.5", "15", "-1", "+1", 1_5] }
        cased: { enum: [asc, ASC, Asc, A_B_C, Self, self, None, Error, "🙂", "🙃"] }
        prefixed: { enum: [user_created, user_deleted, user_updated] }
        input: { enum: [a] }
  - name: shadows
    inputSchema:
      type: object
      properties:
        { a: { $ref: "#/$defs/Option" }, b: { $ref: "#/$defs/Result" }, c: { $ref: "#/$defs/String" }, d: { $ref: "#/$defs/Handlers" },
          e: { $ref: "#/$defs/Self" }, f: { $ref: "#/$defs/H" }, g: { $ref: "#/$defs/D" }, h: { $ref: "#/$defs/Clone" },
          i: { $ref: "#/$defs/ShadowsInput" }, j: { $ref: "#/$defs/Output" }, k: { $ref: "#/$defs/Validator" }, l: { $ref: "#/$defs/A" },
          m: { $ref: "#/$defs/Selfs" } }
      $defs:
        { Option: &thing { type: object, properties: { x: *text } }, Result: *thing, String: *thing, Handlers: *thing, Self: *thing,
          H: *thing, D: *thing, Clone: *thing, ShadowsInput: *thing, Output: *thing, Validator: *thing, A: *thing,
          Selfs: { type: array, items: *thing } }
  - name: equal_titles
    inputSchema:
      type: object
      properties:
        a_b: { title: Same, type: object, required: [x], properties: { x: *text } }
        a: { type: object, properties: { b: { title: Same, type: object, required: [y], properties: { y: { type: integer } } } } }
prompts:
  - { name: get_user, arguments: [{ name: type }, { name: Type, required: true }] }
resources:
  - { name: same, uri: "a://1" }
  - { name: same, uri: "a://2" }
resourceTemplates:
  - { name: same, uriTemplate: "a://{x}{/rest*}{?q}" }
