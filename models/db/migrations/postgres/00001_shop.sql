-- +goose Up
-- Money is in cents. Times are milliseconds since 1970, UTC.

CREATE TABLE settings (
    id             BIGINT  PRIMARY KEY CHECK (id = 1),
    signing_key    TEXT    NOT NULL,
    redis_prefix   TEXT    NOT NULL,
    order_id_floor BIGINT  NOT NULL DEFAULT 0, -- new orders get IDs above this
    checked_up_to  BIGINT  NOT NULL DEFAULT 0, -- the desk has checked the orders up to this ID
    staff_made     BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE products (
    sku         TEXT    PRIMARY KEY,
    name        TEXT    NOT NULL DEFAULT '',
    name_zh     TEXT    NOT NULL DEFAULT '',
    price_cents BIGINT  NOT NULL CHECK (price_cents >= 0),
    stock       BIGINT  NOT NULL CHECK (stock >= 0),
    position    BIGINT  NOT NULL DEFAULT 0,
    version     BIGINT  NOT NULL DEFAULT 0, -- counts edits by staff, not sales
    edited_by   TEXT    NOT NULL DEFAULT '',
    last_change BIGINT  NOT NULL DEFAULT 0
);

CREATE TABLE orders (
    id           BIGINT  PRIMARY KEY,
    number       TEXT    NOT NULL, -- a spelling of id, so it needs no index of its own
    status       TEXT    NOT NULL DEFAULT 'placed',
    shopper_id   TEXT    COLLATE "C" NOT NULL,
    request_id   TEXT    COLLATE "C",
    digest       TEXT    NOT NULL,
    fingerprint  BIGINT  NOT NULL,
    total_cents  BIGINT  NOT NULL,
    placed_at    BIGINT  NOT NULL,
    repeat_of    BIGINT  NOT NULL,
    duplicate_of BIGINT  NOT NULL DEFAULT 0,
    name_key     TEXT    NOT NULL,
    phone_key    TEXT    NOT NULL,
    address_key  BIGINT  NOT NULL,
    name         TEXT    NOT NULL,
    phone        TEXT    NOT NULL,
    country      TEXT    NOT NULL,
    address      TEXT    NOT NULL,
    postcode     TEXT    NOT NULL,
    note         TEXT    NOT NULL
);

-- The guarantee: one order for each request ID of a shopper.
CREATE UNIQUE INDEX orders_request ON orders (shopper_id, request_id);
CREATE INDEX orders_look_alike ON orders (shopper_id, fingerprint, id);
CREATE INDEX orders_shopper ON orders (shopper_id, id);

CREATE TABLE order_lines (
    order_id    BIGINT  NOT NULL REFERENCES orders (id),
    sku         TEXT    NOT NULL,
    quantity    BIGINT  NOT NULL CHECK (quantity > 0),
    price_cents BIGINT  NOT NULL,
    PRIMARY KEY (order_id, sku)
);

CREATE TABLE order_events (
    id       BIGINT  GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    order_id BIGINT  NOT NULL REFERENCES orders (id),
    at       BIGINT  NOT NULL,
    actor    TEXT    NOT NULL,
    action   TEXT    NOT NULL,
    case_id  BIGINT  NOT NULL
);
CREATE INDEX order_events_order ON order_events (order_id);
