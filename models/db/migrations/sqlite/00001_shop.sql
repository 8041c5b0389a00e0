-- +goose Up
-- Money is in cents. Times are milliseconds since 1970, UTC.

CREATE TABLE settings (
    id             INTEGER PRIMARY KEY CHECK (id = 1),
    signing_key    TEXT    NOT NULL,
    redis_prefix   TEXT    NOT NULL,
    order_id_floor INTEGER NOT NULL DEFAULT 0, -- new orders get IDs above this
    checked_up_to  INTEGER NOT NULL DEFAULT 0, -- the desk has checked the orders up to this ID
    staff_made     BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE products (
    sku         TEXT    PRIMARY KEY,
    name        TEXT    NOT NULL DEFAULT '',
    name_zh     TEXT    NOT NULL DEFAULT '',
    price_cents INTEGER NOT NULL CHECK (price_cents >= 0),
    stock       INTEGER NOT NULL CHECK (stock >= 0),
    position    INTEGER NOT NULL DEFAULT 0,
    version     INTEGER NOT NULL DEFAULT 0, -- counts edits by staff, not sales
    edited_by   TEXT    NOT NULL DEFAULT '',
    last_change INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE orders (
    id           INTEGER PRIMARY KEY,
    number       TEXT    NOT NULL, -- a spelling of id, so it needs no index of its own
    status       TEXT    NOT NULL DEFAULT 'placed',
    shopper_id   TEXT    NOT NULL,
    request_id   TEXT,
    digest       TEXT    NOT NULL,
    fingerprint  INTEGER NOT NULL,
    total_cents  INTEGER NOT NULL,
    placed_at    INTEGER NOT NULL,
    repeat_of    INTEGER NOT NULL,
    duplicate_of INTEGER NOT NULL DEFAULT 0,
    name_key     TEXT    NOT NULL,
    phone_key    TEXT    NOT NULL,
    address_key  INTEGER NOT NULL,
    name         TEXT    NOT NULL,
    phone        TEXT    NOT NULL,
    country      TEXT    NOT NULL,
    address      TEXT    NOT NULL,
    postcode     TEXT    NOT NULL,
    note         TEXT    NOT NULL
);

-- The guarantee: one order for each request ID of a shopper.
CREATE UNIQUE INDEX orders_request ON orders (shopper_id, request_id);
CREATE INDEX orders_look_alike ON orders (shopper_id, fingerprint);
CREATE INDEX orders_shopper ON orders (shopper_id);

CREATE TABLE order_lines (
    order_id    INTEGER NOT NULL REFERENCES orders (id),
    sku         TEXT    NOT NULL,
    quantity    INTEGER NOT NULL CHECK (quantity > 0),
    price_cents INTEGER NOT NULL,
    PRIMARY KEY (order_id, sku)
) WITHOUT ROWID;

CREATE TABLE order_events (
    id       INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES orders (id),
    at       INTEGER NOT NULL,
    actor    TEXT    NOT NULL,
    action   TEXT    NOT NULL,
    case_id  INTEGER NOT NULL
);
CREATE INDEX order_events_order ON order_events (order_id);
