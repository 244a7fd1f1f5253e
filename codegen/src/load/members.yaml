# The members that the protocol defines for each part of a contract. Others are served unchanged.
serverInfo:
  type: object
  properties:
    name: &name { type: string, minLength: 1 }
    version: &text { type: string }
    title: *text
    description: *text
    websiteUrl: *text
    icons: &icons
      type: array
      items:
        type: object
        required: [src]
        properties:
          src: *text
          mimeType: *text
          sizes: { type: array, items: *text }
          theme: *text

prompts:
  type: object
  required: [name]
  properties:
    <<: &common
      name: *name
      title: *text
      description: *text
      icons: *icons
      _meta: &object { type: object }
    arguments:
      type: array
      items:
        type: object
        required: [name]
        properties:
          name: *name
          title: *text
          description: *text
          required: &flag { type: boolean }

tools:
  type: object
  required: [name, inputSchema]
  properties:
    <<: *common
    inputSchema: *object
    outputSchema: *object
    annotations:
      type: object
      properties:
        title: *text
        readOnlyHint: *flag
        destructiveHint: *flag
        idempotentHint: *flag
        openWorldHint: *flag
    execution:
      type: object
      properties:
        taskSupport: { enum: [forbidden, optional, required] }

resources:
  type: object
  required: [name, uri]
  properties:
    <<: *common
    uri: *name
    mimeType: *text
    size: { type: integer, minimum: 0 }
    annotations: &annotations
      type: object
      properties:
        audience: { type: array, items: { enum: [user, assistant] } }
        priority: { type: number, minimum: 0, maximum: 1 }
        lastModified: *text

resourceTemplates:
  type: object
  required: [name, uriTemplate]
  properties:
    <<: *common
    uriTemplate: *name
    mimeType: *text
    annotations: *annotations
