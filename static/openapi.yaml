openapi: 3.0.3
info:
  title: OneOrder
  version: "1"
  description: >-
    Send an Idempotency-Key with each order, and resend with the same key until you get an answer
    other than 429 or 5xx. However often it arrives, it makes one order. Money is in cents and times are in UTC.
    A path that is not listed here gets the response NotFound, and a method that is not listed gets WrongMethod.
    Every GET also takes HEAD, and every path takes OPTIONS.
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
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/WrongPassword" }
        "403": { $ref: "#/components/responses/CrossOrigin" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "414": { $ref: "#/components/responses/URLTooLong" }
        "422": { $ref: "#/components/responses/Invalid" }
        "429": { $ref: "#/components/responses/SignInLimited" }
        "503": { $ref: "#/components/responses/Unavailable" }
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
        "413": { $ref: "#/components/responses/TooLarge" }
        "414": { $ref: "#/components/responses/URLTooLong" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "503": { $ref: "#/components/responses/Overloaded" }
  /orders:
    post:
      operationId: placeOrder
      summary: Place an order, once
      parameters:
        - name: Idempotency-Key
          in: header
          description: >-
            Up to 255 characters, bare or in double quotes. It belongs to the token's customer and never expires.
            Without it, a retry within two hours gets possible-duplicate instead of its order,
            and a later one orders again.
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
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/CrossOrigin" }
        "409": { $ref: "#/components/responses/OrderRefused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "414": { $ref: "#/components/responses/URLTooLong" }
        "422": { $ref: "#/components/responses/OrderInvalid" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "503": { $ref: "#/components/responses/Overloaded" }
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
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "414": { $ref: "#/components/responses/URLTooLong" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /orders/{number}:
    parameters:
      - $ref: "#/components/parameters/Number"
    get:
      operationId: getOrder
      summary: Get an order with its current status
      responses:
        "200": { $ref: "#/components/responses/Order" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "414": { $ref: "#/components/responses/URLTooLong" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /orders/{number}/cancel:
    parameters:
      - $ref: "#/components/parameters/Number"
    post:
      operationId: cancelOrder
      summary: Cancel an order that has not shipped, and refund it if it was paid; safe to repeat
      responses:
        "200": { $ref: "#/components/responses/Order" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/CrossOrigin" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Shipped" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "414": { $ref: "#/components/responses/URLTooLong" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "503": { $ref: "#/components/responses/Unavailable" }
  /orders/{number}/pay:
    parameters:
      - $ref: "#/components/parameters/Number"
    post:
      operationId: payOrder
      summary: Get the payment page of a card order; safe to repeat, and needs no key
      responses:
        "200":
          description: Open this in the customer's browser. An order has one such page at a time, however often it is asked for.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [url]
                properties:
                  url: { type: string }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/CrossOrigin" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/NotPayable" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "414": { $ref: "#/components/responses/URLTooLong" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "502": { $ref: "#/components/responses/ProviderRefused" }
        "503": { $ref: "#/components/responses/ProviderDown" }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
  parameters:
    Number: { name: number, in: path, required: true, schema: { type: string } }
  headers:
    RetryAfter: { description: Seconds to wait., required: true, schema: { type: integer } }
    Challenge: { required: true, schema: { type: string, enum: [Bearer] } }
  responses:
    Order:
      description: The order.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Order" }
    Malformed:
      description: The JSON, the key or a parameter cannot be read.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [malformed] } }
    Unauthorized:
      description: The token is missing, wrong or expired.
      headers:
        WWW-Authenticate: { $ref: "#/components/headers/Challenge" }
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [unauthorized] } }
    WrongPassword:
      description: The e-mail address or the password is wrong or missing.
      headers:
        WWW-Authenticate: { $ref: "#/components/headers/Challenge" }
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [wrong-password] } }
    CrossOrigin:
      description: A browser sent this from another site.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [cross-origin] } }
    NotFound:
      description: There is no such path or order, or the order is another customer's.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [not-found] } }
    WrongMethod:
      description: The path does not take this method.
      headers:
        Allow: { required: true, schema: { type: string } }
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [wrong-method] } }
    OrderRefused:
      description: >-
        This request ordered nothing and spent no key. After possible-duplicate, order names the earlier order.
        If this request may be a retry, by you or by a proxy, that is your order: do not send it again.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [possible-duplicate, total-changed, sold-out] } }
    Shipped:
      description: The order has shipped, or has another status from which it cannot be cancelled.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [shipped, not-allowed] } }
    NotPayable:
      description: There is nothing to pay now, or the shop cannot take it. Get the order to see how it stands.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [already-paid, confirming, cancelled, time-is-up, on-delivery, no-cards, other-provider] } }
    ProviderRefused:
      description: The payment provider turned the shop's request down. Nothing was charged, and the order stands.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [provider-refused] } }
    ProviderDown:
      description: The payment provider or the database did not answer. The order stands, and it is safe to resend.
      headers:
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [provider-down, unavailable] } }
    TooLarge:
      description: The body is over 64 KiB.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [too-large] } }
    URLTooLong:
      description: The URL is over 4 KiB.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [url-too-long] } }
    Invalid:
      description: Each bad field is named in fields.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [invalid] } }
    OrderInvalid:
      description: A field is bad, or the key has placed an order with another body. This request ordered nothing.
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [invalid, key-reused] } }
    RateLimited:
      description: This request did nothing, though an earlier copy may have. Wait, and resend with the same key.
      headers:
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [rate-limited] } }
    SignInLimited:
      description: There were too many requests, or too many wrong passwords.
      headers:
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [rate-limited, too-many-attempts] } }
    Unavailable:
      description: The outcome is unknown. It is safe to resend.
      headers:
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [unavailable] } }
    Overloaded:
      description: The outcome is unknown. Resend, with the same key if there was one.
      headers:
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
      content:
        application/problem+json:
          schema:
            allOf: [{ $ref: "#/components/schemas/Problem" }]
            properties: { code: { type: string, enum: [unavailable, overloaded] } }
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
        payment:
          type: string
          nullable: true
          enum: [card, on-delivery, null]
          description: Leave it out to pay on delivery. A card order that is not paid within 30 minutes is cancelled.
        repeat_of:
          type: string
          nullable: true
          description: >-
            Places a second order like the one that possible-duplicate named. Set it only when the customer asks
            for that, and never as part of a retry.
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
      required: [number, total_cents, placed_at, lines, name, phone, country, address, postcode, note, status, payment, duplicate]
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
        payment: { type: string, enum: [on-delivery, unpaid, paid, refunding, refunded] }
        duplicate: { type: boolean, description: "The support desk cancelled it, or asked it back, as a duplicate." }
    Problem:
      type: object
      additionalProperties: false
      required: [title, status, code, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        code: { type: string, description: Each response lists its codes. }
        detail: { type: string }
        fields:
          type: array
          description: With invalid.
          items:
            type: object
            additionalProperties: false
            required: [field, message]
            properties:
              field: { type: string, example: "lines[0].quantity" }
              message: { type: string }
        order: { $ref: "#/components/schemas/Number" }
        sku: { type: string, description: The product that is short or gone. }
        stock: { type: integer, description: With sold-out. }
        total_cents: { $ref: "#/components/schemas/Cents" }
