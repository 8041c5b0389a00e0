-- +goose Up
ALTER TABLE products ADD COLUMN hidden   BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE products ADD COLUMN adjusted INTEGER NOT NULL DEFAULT 0; -- the sum of all edits of the stock

-- What a product was called before it was renamed, and the last order that could have had that name.
CREATE TABLE former_names (
    sku        TEXT    NOT NULL,
    last_order INTEGER NOT NULL,
    name       TEXT    NOT NULL,
    name_zh    TEXT    NOT NULL,
    PRIMARY KEY (sku, last_order)
) WITHOUT ROWID;

-- What the tallies hold of each purchase, so that none is counted twice. See models/desk/purchase.go.
CREATE TABLE purchases (
    id          INTEGER PRIMARY KEY,
    facts       INTEGER NOT NULL,
    cents       INTEGER NOT NULL,
    repeated_at INTEGER NOT NULL,
    stopped_by  TEXT    NOT NULL
);

-- The purchases know of every second order and replacement up to this ID.
ALTER TABLE settings ADD COLUMN tallied_up_to INTEGER NOT NULL DEFAULT 0;
UPDATE settings SET tallied_up_to = (SELECT coalesce(max(id), 0) FROM orders);
CREATE INDEX orders_following ON orders (id) WHERE repeat_of <> 0 OR replaces <> 0;

-- The overview's chart. Every time zone's day is a whole number of quarter hours.
CREATE TABLE quarter_hours (
    id      INTEGER PRIMARY KEY, -- counted from 1970
    orders  INTEGER NOT NULL,
    stopped INTEGER NOT NULL
);
INSERT INTO quarter_hours (id, orders, stopped)
SELECT placed_at / 900000, count(*), 0 FROM orders WHERE id <= (SELECT checked_up_to FROM settings) GROUP BY 1;

-- What the desk has saved is read from the duplicates themselves.
CREATE INDEX orders_duplicate_value ON orders (id, total_cents, duplicate_of) WHERE duplicate_of <> 0;
CREATE INDEX order_events_duplicate ON order_events (at, order_id) WHERE action IN ('duplicate', 'return-due');
