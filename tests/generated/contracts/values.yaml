# Scalars, lists, presence and defaults.
tools:
  - name: presence
    inputSchema:
      type: object
      required: [must]
      properties:
        must: { type: [integer, "null"] }
        clearable: { type: [string, "null"] }
        lax: { anyOf: [{ type: string }, { type: "null" }], default: null }
        tags: { type: array, items: { type: string } }
        anything: {}
        nothing: { type: "null" }
        never: false
        undefined_or_text: { anyOf: [{ not: {} }, { type: string }] }
        nullable_choice: { enum: [a, null] }
  - name: defaults
    inputSchema:
      type: object
      properties:
        limit: { type: integer, minimum: 1, maximum: 100, default: 20 }
        whole: { type: integer, default: 3.0 }
        pi: { type: number, default: 3.14159 }
        huge: { type: number, default: 1e300 }
        largest: { type: integer, minimum: 0, default: 18446744073709551615 }
        order: { enum: [newest_first, oldest_first], default: newest_first }
        maybe: { type: [string, "null"], default: x }
        flags: { type: array, items: { enum: [a, b] }, default: [a, b] }
        empty: { type: array, items: { type: string }, default: [] }
        off: { type: boolean, default: false }
        window: { type: object, properties: { days: { type: integer, default: 7 } }, default: {} }
        either: { type: [string, integer], default: 5 }
        free: { default: { a: [1] } }
        wrong_type: { type: string, default: 1000 }
        too_small: { type: integer, minimum: 1, default: 0 }
        null_for_absent: { type: string, default: null }
  - name: numbers
    inputSchema:
      type: object
      properties:
        byte: { type: integer, minimum: 0, maximum: 255 }
        signed: { type: integer, minimum: -2147483648, maximum: 2147483647 }
        small: { type: integer, minimum: -5, maximum: 5 }
        positive: { type: integer, exclusiveMinimum: 0 }
        named_width: { type: integer, format: int8 }
        single: { type: number, format: float }
        listed: { enum: [1, 2, -3] }
        mixed: { enum: [1, 2.5, auto, true, null, [1], { a: 1 }] }
        either: { anyOf: [{ type: integer }, { type: number }] }
        when: { type: string, format: date-time }
  - name: arrays
    inputSchema:
      type: object
      properties:
        pair: { type: array, prefixItems: [{ type: string }, { type: integer }], items: false, minItems: 2 }
        point: { type: array, prefixItems: [{ type: number }, { type: number }], minItems: 2, maxItems: 2 }
        open: { type: array, prefixItems: [{ type: string }, { type: integer }] }
        partial: { type: array, prefixItems: [{ type: string }, { type: string }], items: false }
        unique: { type: array, items: { type: string }, uniqueItems: true }
        untyped: { type: array }
        matrix: { type: array, items: { type: array, items: { type: [number, "null"] } } }
  - name: old_dialect
    inputSchema:
      $schema: http://json-schema.org/draft-04/schema#
      type: object
      properties:
        pair: { type: array, items: [{ type: string }, { type: boolean }], minItems: 2, additionalItems: false }
        rate: { type: number, minimum: 0, exclusiveMinimum: true }
  - name: list_output
    inputSchema: { properties: {} }
    outputSchema: { type: array, items: { type: object, properties: { id: { type: integer } } } }
  - name: nullable_output
    inputSchema: { type: object }
    outputSchema: { type: [object, "null"], properties: { id: { type: integer } } }
