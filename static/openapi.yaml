openapi: 3.0.3
info:
  title: OneOrder
  version: "1"
  description: >-
    Send an Idempotency-Key with each order, and resend with the same key until you get an answer.
    However often it arrives, it makes one order. Money is in cents and times are in UTC.
    A body may hold 64 KiB.
  license: { name: MIT }
servers:
  - url: /api/v1
security:
  - bearer: []
paths:
  /tokens:
    post:
      operationId: createToken
      summary: Get a token for a new guest (no body) or for an account
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                email: { type: string, nullable: true }
                password: { type: string, nullable: true }
      responses:
        "201":
          description: A guest's token never expires. An account's lasts 30 days.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [token]
                properties:
                  token: { type: string }
        default: { $ref: "#/components/responses/Problem" }
  /products:
    get:
      operationId: listProducts
      summary: List the catalogue
      security: []
      responses:
        "200":
          description: Names follow Accept-Language (en or zh).
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [products]
                properties:
                  products:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [sku, name, price_cents, stock]
                      properties:
                        sku: { type: string }
                        name: { type: string }
                        price_cents: { $ref: "#/components/schemas/Cents" }
                        stock: { type: integer, minimum: 0 }
        default: { $ref: "#/components/responses/Problem" }
  /orders:
    post:
      operationId: placeOrder
      summary: Place an order, once
      parameters:
        - name: Idempotency-Key
          in: header
          description: >-
            Up to 255 characters, bare or in double quotes. It belongs to the token's customer and never expires.
            Without it, a retry within two hours gets possible-duplicate instead of its order.
          schema: { type: string }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewOrder" }
      responses:
        "201":
          description: The order is stored. A replay is the first reply, byte for byte.
          headers:
            Location: { required: true, schema: { type: string } }
            Idempotent-Replayed: { description: Present on a replay., schema: { type: string, enum: ["true"] } }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Receipt" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listOrders
      summary: List the customer's orders, newest first, 20 at a time
      parameters:
        - { name: before, in: query, schema: { $ref: "#/components/schemas/Number" } }
      responses:
        "200":
          description: A page of orders.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [orders, next]
                properties:
                  orders: { type: array, items: { $ref: "#/components/schemas/Order" } }
                  next: { type: string, nullable: true, description: The path of the next page; null on the last. }
        default: { $ref: "#/components/responses/Problem" }
  /orders/{number}:
    parameters:
      - $ref: "#/components/parameters/Number"
    get:
      operationId: getOrder
      summary: Get an order with its current status
      responses:
        "200": { $ref: "#/components/responses/Order" }
        default: { $ref: "#/components/responses/Problem" }
  /orders/{number}/cancel:
    parameters:
      - $ref: "#/components/parameters/Number"
    post:
      operationId: cancelOrder
      summary: Cancel an order that has not shipped; safe to repeat
      responses:
        "200": { $ref: "#/components/responses/Order" }
        default: { $ref: "#/components/responses/Problem" }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
  parameters:
    Number: { name: number, in: path, required: true, schema: { type: string } }
  responses:
    Order:
      description: The order.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Order" }
    Problem:
      description: >-
        400 malformed; 401 unauthorized, wrong-password; 403 cross-origin; 404 not-found; 405 wrong-method;
        409 possible-duplicate, total-changed, sold-out, shipped; 413 too-large; 422 invalid, key-reused;
        429 rate-limited, too-many-attempts; 503 unavailable, overloaded.
        After a 503 the outcome is unknown: resend with the same key. Any other problem ordered nothing and spent no key.
      headers:
        Retry-After: { description: Seconds; with 429 and 503., schema: { type: integer } }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
  schemas:
    Cents: { type: integer, format: int64, minimum: 0 }
    Number: { type: string, pattern: "^[0-9A-Z]{4}-[0-9A-Z]{4}$", example: 7K3M-Q9TX }
    NewOrder:
      type: object
      additionalProperties: false
      required: [lines, name, phone, country, address]
      properties:
        lines:
          type: array
          minItems: 1
          maxItems: 50
          items:
            type: object
            additionalProperties: false
            required: [sku, quantity]
            properties:
              sku: { type: string }
              quantity: { type: integer, minimum: 1, maximum: 999 }
        name: { type: string, maxLength: 100 }
        phone: { type: string, maxLength: 50 }
        country: { type: string, description: "ISO 3166-1 alpha-2. It also says how to read a phone number without +." }
        address: { type: string, maxLength: 500 }
        postcode: { type: string, maxLength: 20, nullable: true }
        note: { type: string, maxLength: 1000, nullable: true }
        expected_total_cents: { type: integer, format: int64, nullable: true, description: Any other total is refused. }
        repeat_of: { type: string, nullable: true, description: The order that possible-duplicate named. }
    Lines:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [sku, quantity, price_cents]
        properties:
          sku: { type: string }
          quantity: { type: integer }
          price_cents: { $ref: "#/components/schemas/Cents" }
    Receipt:
      type: object
      additionalProperties: false
      required: [number, total_cents, placed_at, lines]
      properties:
        number: { $ref: "#/components/schemas/Number" }
        total_cents: { $ref: "#/components/schemas/Cents" }
        placed_at: { type: string, format: date-time }
        lines: { $ref: "#/components/schemas/Lines" }
    Order:
      type: object
      additionalProperties: false
      required: [number, total_cents, placed_at, lines, name, phone, country, address, postcode, note, status, duplicate]
      properties:
        number: { $ref: "#/components/schemas/Number" }
        total_cents: { $ref: "#/components/schemas/Cents" }
        placed_at: { type: string, format: date-time }
        lines: { $ref: "#/components/schemas/Lines" }
        name: { type: string }
        phone: { type: string }
        country: { type: string }
        address: { type: string }
        postcode: { type: string }
        note: { type: string }
        status: { type: string, enum: [placed, shipped, cancelled, returned] }
        duplicate: { type: boolean, description: "The support desk cancelled it, or asked it back, as a duplicate." }
    Problem:
      type: object
      additionalProperties: false
      required: [title, status, code, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        code:
          type: string
          enum: [malformed, unauthorized, wrong-password, cross-origin, not-found, wrong-method, possible-duplicate,
                 total-changed, sold-out, shipped, too-large, invalid, key-reused, rate-limited, too-many-attempts,
                 unavailable, overloaded]
        detail: { type: string }
        fields:
          type: array
          description: With invalid.
          items:
            type: object
            required: [field, message]
            properties:
              field: { type: string, example: "lines[0].quantity" }
              message: { type: string }
        order: { $ref: "#/components/schemas/Number" }
        sku: { type: string, description: The product that is short or gone. }
        stock: { type: integer, description: With sold-out. }
        total_cents: { $ref: "#/components/schemas/Cents" }
