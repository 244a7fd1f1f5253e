# Extra keys, maps, composition and conditions.
tools:
  - name: nested
    inputSchema:
      type: object
      properties:
        labels:
          type: array
          items: { type: object, required: [name], properties: { name: { type: string, minLength: 1 } } }
  - name: extras
    inputSchema:
      type: object
      required: [undeclared]
      properties:
        free: { type: object }
        hollow: { type: object, properties: {} }
        sealed: { type: object, additionalProperties: false }
        counts: { type: object, additionalProperties: { type: integer } }
        typed_rest: { type: object, properties: { a: &text { type: string } }, additionalProperties: { type: integer } }
        patterned: { type: object, patternProperties: { "^x-": *text }, additionalProperties: false }
        by_key: { type: object, properties: { a: *text }, patternProperties: { "^n": { type: number }, "^s": *text } }
        untyped: { properties: { a: *text } }
  - name: composed
    inputSchema:
      type: object
      allOf:
        - { required: [a], properties: { a: *text, inner: { type: object, properties: { x: *text } } } }
        - { properties: { b: { type: integer }, inner: { properties: { y: *text } } } }
        - { properties: { a: { enum: [p, q] } } }
      unevaluatedProperties: false
  - name: conditional
    inputSchema:
      type: object
      required: [mode]
      properties:
        mode: { enum: [file, url] }
        options: { type: object, properties: { a: *text } }
      if: { properties: { mode: { const: file } } }
      then: { required: [path], properties: { path: *text, options: { required: [b], properties: { b: *text } } } }
      else: { required: [url], properties: { url: *text } }
      not: { required: [forbidden] }
  - name: dependent
    inputSchema:
      type: object
      properties: { card: *text }
      dependentSchemas: { card: { required: [billing], properties: { billing: *text } } }
  - name: one_of_these_keys
    inputSchema:
      type: object
      properties: { id: *text, name: *text }
      oneOf: [{ required: [id] }, { required: [name] }]
