-- +goose Up
-- One open cart for each guest or account.
CREATE TABLE carts (
    owner      TEXT    COLLATE "C" PRIMARY KEY,
    id         TEXT    NOT NULL, -- the request ID of its checkout form
    shopper    TEXT    NOT NULL, -- whom its order is stored under
    lines      TEXT    NOT NULL,
    typing     TEXT    NOT NULL,
    presses    TEXT    NOT NULL,
    last_order BIGINT  NOT NULL,
    changed_at BIGINT  NOT NULL
);
CREATE INDEX carts_idle ON carts (changed_at);

-- The carts that have been brought over from a cookie, so that none is brought over twice.
CREATE TABLE cart_imports (cart_id TEXT PRIMARY KEY);

ALTER TABLE orders ADD COLUMN replaces    BIGINT  NOT NULL DEFAULT 0;
ALTER TABLE orders ADD COLUMN replaced_by BIGINT  NOT NULL DEFAULT 0;
