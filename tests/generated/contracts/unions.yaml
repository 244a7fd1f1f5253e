tools:
  - name: tagged
    inputSchema:
      type: object
      required: [shape]
      properties:
        shape:
          oneOf:
            - { type: object, required: [kind, radius], properties: { kind: { const: circle }, radius: { type: number } } }
            - type: object
              required: [kind]
              properties: { kind: { enum: [free-form] }, pointCount: { type: integer, default: 3 } }
              additionalProperties: true
            - { type: object, required: [kind], properties: { kind: { const: none } } }
  - name: tagged_definitions
    inputSchema:
      type: object
      properties:
        pet: { anyOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }, { type: string }, { type: "null" }] }
        tag_optional: { oneOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Fish" }] }
      $defs:
        Cat: { type: object, required: [type], properties: { type: { const: cat }, lives: { type: integer } } }
        Dog: { type: object, required: [type], properties: { type: { enum: [dog, puppy] }, good: { type: boolean } } }
        Fish: { type: object, properties: { type: { const: fish, default: fish }, fins: { type: integer } } }
  - name: by_kind
    inputSchema:
      type: object
      properties:
        one_or_many: { anyOf: [&text { type: string }, { type: array, items: *text }] }
        every_kind:
          anyOf: [{ enum: [auto] }, { type: object, properties: { auto: {} } }, { type: array, items: *text }, { type: boolean }]
        suggested: { anyOf: [{ enum: [a, b] }, *text] }
        titled: { oneOf: [{ const: a, title: First }, { const: b, description: The second. }] }
        several_types: { type: [object, string, number], properties: { a: *text } }
        with_any: { anyOf: [*text, {}] }
        same_twice: { anyOf: [{ type: array, items: *text }, { type: array, items: *text, minItems: 1 }] }
        lists: { anyOf: [{ type: array, items: *text }, { type: array, items: { type: integer } }] }
        nested: { anyOf: [{ anyOf: [*text, { type: "null" }] }, { oneOf: [{ type: integer }, { type: boolean }] }] }
  - name: overlapping
    inputSchema:
      type: object
      properties:
        target:
          oneOf:
            - { title: Short, type: object, required: [id], properties: { id: { type: string, maxLength: 3 } } }
            - { title: Long, type: object, required: [id], properties: { id: { type: string, minLength: 4 }, note: *text } }
        both:
          anyOf:
            - { type: object, properties: { a: *text, inner: { type: object, properties: { x: *text } } } }
            - { type: object, properties: { b: *text, inner: { type: object, properties: { y: *text } } } }
        struct_or_map: { anyOf: [{ type: object, properties: { a: *text } }, { type: object, additionalProperties: true }] }
        integer_or_untyped: { anyOf: [{ type: integer }, { properties: { a: *text } }] }
        untyped_branches:
          oneOf: [{ required: [a], properties: { a: { const: x } } }, { required: [b], properties: { b: *text } }]
  - name: at_the_root
    inputSchema:
      type: object
      properties: { dry_run: { type: boolean } }
      oneOf:
        - { required: [action, id], properties: { action: { const: delete }, id: { type: integer } } }
        - { required: [action], properties: { action: { const: list }, filter: *text } }
  - name: two_unions
    inputSchema:
      type: object
      allOf:
        - oneOf: [{ required: [a], properties: { a: *text } }, { required: [b], properties: { b: *text } }]
        - anyOf: [{ required: [c], properties: { c: *text } }, { required: [d], properties: { d: *text } }]
