-- +goose Up
-- One open cart for each guest or account.
CREATE TABLE carts (
    owner      TEXT    PRIMARY KEY,
    id         TEXT    NOT NULL, -- the request ID of its checkout form
    shopper    TEXT    NOT NULL, -- whom its order is stored under
    lines      TEXT    NOT NULL,
    typing     TEXT    NOT NULL,
    presses    TEXT    NOT NULL,
    last_order INTEGER NOT NULL,
    changed_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX carts_idle ON carts (changed_at);

-- The carts that have been brought over from a cookie, so that none is brought over twice.
CREATE TABLE cart_imports (cart_id TEXT PRIMARY KEY) WITHOUT ROWID;

ALTER TABLE orders ADD COLUMN replaces    INTEGER NOT NULL DEFAULT 0;
ALTER TABLE orders ADD COLUMN replaced_by INTEGER NOT NULL DEFAULT 0;
