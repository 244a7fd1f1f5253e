instructions: Search before you lend, as a book is lent by its id.

$defs:
  BookId:
    description: The id of a book, from `search_books`.
    type: integer
    minimum: 1
  Genre:
    type: string
    enum: [fiction, history, science]
  Book:
    description: One book of the library.
    type: object
    properties:
      id: { $ref: "#/$defs/BookId" }
      title: { type: string }
      genre: { $ref: "#/$defs/Genre" }
      borrower: { type: string, description: "Who has it now, if it is out." }
    required: [id, title, genre]
    additionalProperties: false

tools:
  - name: search_books
    description: Finds books by a part of their title.
    annotations: { readOnlyHint: true }
    inputSchema:
      type: object
      properties:
        query: { type: string, description: A part of the title; case does not matter. }
        genre: { $ref: "#/$defs/Genre" }
        limit: { type: integer, minimum: 1, maximum: 50, default: 10 }
      required: [query]
      additionalProperties: false
    outputSchema:
      type: object
      properties:
        books: { type: array, items: { $ref: "#/$defs/Book" } }
      required: [books]
      additionalProperties: false

  - name: lend_book
    description: Lends a book that is on the shelf.
    annotations: { destructiveHint: false }
    inputSchema:
      type: object
      properties:
        id: { $ref: "#/$defs/BookId" }
        borrower: { type: string, minLength: 1, description: Who takes it. }
      required: [id, borrower]
      additionalProperties: false
    outputSchema: { $ref: "#/$defs/Book" }

  - name: remove_book
    description: Takes a book out of the library for good, once the user confirms.
    annotations: { destructiveHint: true }
    inputSchema:
      type: object
      properties:
        id: { $ref: "#/$defs/BookId" }
      required: [id]
      additionalProperties: false

resourceTemplates:
  - name: book
    description: One book, as JSON.
    uriTemplate: library://books/{id}
    mimeType: application/json

prompts:
  - name: recommend
    description: Recommends a book that is on the shelf.
    arguments:
      - { name: mood, description: What the reader is in the mood for., required: true }
