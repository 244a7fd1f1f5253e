serverInfo:
  name: desk
  version: 2.0.0
  icons: [{ src: "https://example.com/desk.png", sizes: [48x48] }]
instructions: Opens tickets.
$defs:
  Priority: { type: integer, minimum: 1, maximum: 3 }
tools:
  - name: open_ticket
    x-owner: { team: null }
    inputSchema:
      type: object
      required: [title, priority]
      properties:
        title: { type: string }
        priority: { $ref: "#/$defs/Priority" }
        host: { type: string, format: ipv4 }
    outputSchema:
      type: object
      required: [summary]
      properties: { summary: { type: string } }
resources:
  - { name: rules, uri: "desk://rules" }
resourceTemplates:
  - { name: ticket, uriTemplate: "desk://tickets/{id}{?view}" }
prompts:
  - name: triage
    arguments: [{ name: ticketId, required: true }, { name: team }]
