openapi: 3.0.3
info:
  title: sortidd
  version: "1"
  description: Issues and inspects unique ids. Ids are always strings.
servers:
  - url: http://{address}
    variables:
      address: { default: "127.0.0.1:7608" }
# The token is needed only if the server was started with --token-file.
security: [{ token: [] }, {}]

paths:
  /v1/ids/{scheme}:
    parameters:
      - name: scheme
        in: path
        required: true
        description: A NAME from the server's command line.
        schema: { type: string, pattern: "^[A-Za-z0-9_-]{1,64}$" }
      - name: count
        in: query
        schema: { type: integer, minimum: 1, maximum: 10000, default: 1 }
      - name: name
        in: query
        description: What to hash. Required by uuid3 and uuid5, and refused by all others.
        schema: { type: string }
    post:
      operationId: createIds
      summary: New ids
      description: No body is needed. An empty JSON object is allowed, with white space, chunked or not.
      responses:
        "200": { $ref: "#/components/responses/Ids" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/HasBody" }
        "414": { $ref: "#/components/responses/TooLarge" }
        "417": { $ref: "#/components/responses/Unsupported" }
        "431": { $ref: "#/components/responses/TooLarge" }
        "500": { $ref: "#/components/responses/Failed" }
        "501": { $ref: "#/components/responses/Unsupported" }
        "503": { $ref: "#/components/responses/Unavailable" }
        "505": { $ref: "#/components/responses/Unsupported" }
    get:
      operationId: getIds
      summary: New ids, as with POST
      responses:
        "200": { $ref: "#/components/responses/Ids" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/HasBody" }
        "414": { $ref: "#/components/responses/TooLarge" }
        "417": { $ref: "#/components/responses/Unsupported" }
        "431": { $ref: "#/components/responses/TooLarge" }
        "500": { $ref: "#/components/responses/Failed" }
        "501": { $ref: "#/components/responses/Unsupported" }
        "503": { $ref: "#/components/responses/Unavailable" }
        "505": { $ref: "#/components/responses/Unsupported" }

  /v1/inspect/{id}:
    get:
      operationId: inspect
      summary: What the ids in a text could be
      parameters:
        - name: id
          in: path
          description: An id, or any text that holds ids, such as a URL.
          required: true
          schema: { type: string, minLength: 1 }
      responses:
        "200":
          description: The first id, with its readings likeliest first; none if there is no id.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Inspection" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "413": { $ref: "#/components/responses/HasBody" }
        "414": { $ref: "#/components/responses/TooLarge" }
        "417": { $ref: "#/components/responses/Unsupported" }
        "431": { $ref: "#/components/responses/TooLarge" }
        "501": { $ref: "#/components/responses/Unsupported" }
        "503": { $ref: "#/components/responses/Unavailable" }
        "505": { $ref: "#/components/responses/Unsupported" }

  /healthz:
    get:
      operationId: health
      summary: Whether the server is alive
      security: []
      responses:
        "200": { $ref: "#/components/responses/Status" }
        "400": { $ref: "#/components/responses/Malformed" }
        "413": { $ref: "#/components/responses/HasBody" }
        "414": { $ref: "#/components/responses/TooLarge" }
        "417": { $ref: "#/components/responses/Unsupported" }
        "431": { $ref: "#/components/responses/TooLarge" }
        "501": { $ref: "#/components/responses/Unsupported" }
        "503": { $ref: "#/components/responses/Unavailable" }
        "505": { $ref: "#/components/responses/Unsupported" }

  /readyz:
    get:
      operationId: readiness
      summary: Whether every scheme can issue ids
      security: []
      responses:
        "200": { $ref: "#/components/responses/Status" }
        "400": { $ref: "#/components/responses/Malformed" }
        "413": { $ref: "#/components/responses/HasBody" }
        "414": { $ref: "#/components/responses/TooLarge" }
        "417": { $ref: "#/components/responses/Unsupported" }
        "431": { $ref: "#/components/responses/TooLarge" }
        "501": { $ref: "#/components/responses/Unsupported" }
        "503": { $ref: "#/components/responses/Unavailable" }
        "505": { $ref: "#/components/responses/Unsupported" }

  /metrics:
    get:
      operationId: metrics
      summary: Metrics
      responses:
        "200":
          description: Prometheus's text format.
          content:
            text/plain:
              schema: { type: string }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "413": { $ref: "#/components/responses/HasBody" }
        "414": { $ref: "#/components/responses/TooLarge" }
        "417": { $ref: "#/components/responses/Unsupported" }
        "431": { $ref: "#/components/responses/TooLarge" }
        "501": { $ref: "#/components/responses/Unsupported" }
        "503": { $ref: "#/components/responses/Unavailable" }
        "505": { $ref: "#/components/responses/Unsupported" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer }

  responses:
    Ids:
      description: Exactly `count` ids, in the order in which they were made.
      headers:
        Cache-Control:
          required: true
          schema: { type: string, enum: [no-store] }
      content:
        application/json:
          schema:
            type: object
            required: [ids]
            properties:
              ids: { type: array, minItems: 1, maxItems: 10000, items: { type: string } }
    Status:
      description: It is.
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: { type: string, enum: [alive, ready] }
    Malformed:
      description: The request or a parameter is wrong.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    Unauthorized:
      description: The token is missing or wrong.
      headers:
        WWW-Authenticate:
          required: true
          schema: { type: string }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    NotFound:
      description: No scheme has that name.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    HasBody:
      description: The body holds more than `{}` and white space, or takes more than 8192 bytes.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    TooLarge:
      description: The request line and headers take more than 8192 bytes.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    Unsupported:
      description: The request has an expectation, a transfer coding or a version that is not known here.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    Failed:
      description: The scheme has run out of time or tickets, or the system failed.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    Unavailable:
      description: The clock, the disk, the lease, an overload or the connection limit is in the way for now.
      headers:
        Retry-After:
          required: true
          schema: { type: integer }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }

  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            code:
              type: string
              enum:
                - spec
                - invalid
                - range
                - unsupported
                - clock
                - state
                - system
                - busy
                - bad_request
                - unauthorized
                - not_found
                - limit
            message: { type: string }
    Inspection:
      type: object
      required: [input, matches, certain]
      properties:
        input: { type: string, description: "The id, without the text around it." }
        certain: { type: boolean, description: Whether the first reading is beyond real doubt. }
        prefix: { type: string, description: "A prefix that is no part of the id's scheme." }
        problem: { type: string, description: Why there is no reading. }
        others:
          type: array
          description: The further ids of a text that holds several.
          items: { $ref: "#/components/schemas/Inspection" }
        matches:
          type: array
          items:
            type: object
            required: [scheme, text, hex, time, unix_ms, fields]
            properties:
              scheme: { type: string }
              text: { type: string }
              hex: { type: string, nullable: true }
              time: { type: string, nullable: true, description: "ISO 8601, in UTC." }
              unix_ms: { type: integer, format: int64, nullable: true }
              remark: { type: string, description: Such as that its bytes were swapped. }
              fields:
                type: object
                description: Fields wider than 53 bits are decimal strings.
                additionalProperties:
                  oneOf: [{ type: integer, format: int64 }, { type: string }]
