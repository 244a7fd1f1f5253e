$defs:
  Address: { type: object, required: [city], properties: { city: &text { type: string }, country: { $ref: "#/$defs/Country" } } }
  Country: { enum: [no, se] }
tools:
  - name: ship
    inputSchema: { type: object, required: [to], properties: { to: { $ref: "#/$defs/Address" } } }
  - name: bill
    inputSchema:
      type: object
      required: [to]
      properties: { to: { allOf: [{ $ref: "#/$defs/Address" }], description: Where the bill goes. } }
    outputSchema: { $ref: "#/$defs/Address" }
  - name: same_name_other_meaning
    inputSchema:
      type: object
      properties: { to: { $ref: "#/$defs/Address" } }
      $defs:
        Address: { type: object, required: [city], properties: { city: *text, country: { $ref: "#/$defs/Country" } } }
        Country: { type: integer }
  - name: extends
    inputSchema:
      type: object
      properties:
        office: { $ref: "#/$defs/Address", properties: { floor: { type: integer } } }
        bounded: { $ref: "#/$defs/Count", maximum: 9 }
        unbounded: { $ref: "#/$defs/Count" }
      $defs: { Count: { type: integer, minimum: 0 } }
  - name: into_properties
    inputSchema:
      $schema: http://json-schema.org/draft-07/schema#
      type: object
      properties:
        first: { type: object, properties: { kind: { enum: [a, b] } } }
        second: { $ref: "#/properties/first", type: string }
        third: { $ref: "#/properties/first/properties/kind" }
  - name: anchors
    inputSchema:
      $id: https://example.com/anchors
      type: object
      properties: { a: { $ref: "#spot" }, b: { $ref: "inner#/$defs/Leaf" }, c: { $ref: "https://example.com/anchors#spot" } }
      $defs:
        Spot: { $anchor: spot, type: object, properties: { x: *text } }
        Inner: { $id: inner, $defs: { Leaf: { type: boolean } } }
  - name: recursive
    inputSchema:
      type: object
      properties:
        again: { $ref: "#" }
        tree: { $ref: "#/$defs/Tree" }
        expression: { $ref: "#/$defs/Expression" }
        nest: { $ref: "#/$defs/Nest" }
        json: { $ref: "#/$defs/Json" }
      $defs:
        Tree:
          type: object
          properties:
            children: { type: array, items: { $ref: "#/$defs/Tree" }, default: [] }
            parent: { anyOf: [{ $ref: "#/$defs/Tree" }, { type: "null" }] }
            twin: { $ref: "#/$defs/Tree", default: {} }
        Expression:
          oneOf:
            - { type: object, required: [op, of], properties: { op: { const: not }, of: { $ref: "#/$defs/Expression" } } }
            - { type: object, required: [op], properties: { op: { const: "true" } } }
        Nest: { type: array, items: { $ref: "#/$defs/Nest" } }
        Json:
          anyOf:
            - { type: [string, number, boolean, "null"] }
            - { type: array, items: { $ref: "#/$defs/Json" } }
            - { type: object, additionalProperties: { $ref: "#/$defs/Json" } }
  - name: ignored_id
    inputSchema:
      $schema: http://json-schema.org/draft-07/schema#
      $id: https://example.com/a/
      type: object
      properties: { n: { $id: "https://example.com/b/", $ref: leaf } }
      definitions:
        A: { $id: leaf, type: number }
        B: { $id: "https://example.com/b/leaf", type: string }
