-- +goose Up
ALTER TABLE orders ADD COLUMN payment TEXT NOT NULL DEFAULT ''; -- empty for an order that is paid on delivery

-- One row for each card order. It is the outbox: see models/payments/schedule.go.
CREATE TABLE payments (
    order_id BIGINT  PRIMARY KEY REFERENCES orders (id),
    due_at   BIGINT  NOT NULL,           -- when to look at it next; 0 for never
    trouble  TEXT    NOT NULL DEFAULT '' -- why a person must see to it
);
CREATE INDEX payments_due ON payments (due_at) WHERE due_at <> 0;
CREATE INDEX payments_trouble ON payments (order_id) WHERE trouble <> '';

CREATE TABLE payment_attempts (
    order_id         BIGINT  NOT NULL REFERENCES orders (id),
    position         BIGINT  NOT NULL,
    id               TEXT    NOT NULL UNIQUE, -- the idempotency key
    provider         TEXT    NOT NULL,
    live             BOOLEAN NOT NULL,
    cents            BIGINT  NOT NULL,
    currency         TEXT    NOT NULL,
    title            TEXT    NOT NULL,
    locale           TEXT    NOT NULL,
    return_url       TEXT    NOT NULL,
    created_at       BIGINT  NOT NULL,
    state            TEXT    NOT NULL,
    reason           TEXT    NOT NULL,
    session_id       TEXT    NOT NULL,
    url              TEXT    NOT NULL,
    confirming       BOOLEAN NOT NULL,
    charge_id        TEXT    NOT NULL,
    charged_cents    BIGINT  NOT NULL,
    charged_currency TEXT    NOT NULL,
    charged_at       BIGINT  NOT NULL,
    PRIMARY KEY (order_id, position)
);
-- An order has at most one attempt that is open.
CREATE UNIQUE INDEX payment_attempts_open ON payment_attempts (order_id) WHERE state IN ('creating', 'open');
CREATE INDEX payment_attempts_charge ON payment_attempts (charge_id) WHERE charge_id <> '';

CREATE TABLE refunds (
    order_id    BIGINT  NOT NULL REFERENCES orders (id),
    position    BIGINT  NOT NULL,
    id          TEXT    NOT NULL, -- the idempotency key; empty for a refund that the shop did not ask for
    charge_id   TEXT    NOT NULL,
    cents       BIGINT  NOT NULL,
    created_at  BIGINT  NOT NULL,
    state       TEXT    NOT NULL,
    reason      TEXT    NOT NULL,
    provider_id TEXT    NOT NULL,
    PRIMARY KEY (order_id, position)
);

-- Money that was paid in a session which this database does not know.
CREATE TABLE stray_charges (
    session_id TEXT    PRIMARY KEY,
    provider   TEXT    NOT NULL,
    live       BOOLEAN NOT NULL,
    charge_id  TEXT    NOT NULL,
    cents      BIGINT  NOT NULL,
    currency   TEXT    NOT NULL,
    seen_at    BIGINT  NOT NULL,
    closed_by  TEXT    NOT NULL
);
CREATE INDEX stray_charges_open ON stray_charges (seen_at, session_id) WHERE closed_by = '';
CREATE INDEX refunds_unfinished ON refunds (order_id) WHERE state IN ('sending', 'pending');

-- The desk's list "To ship" leaves out the card orders that are not paid.
DROP INDEX orders_to_ship;
CREATE INDEX orders_to_ship ON orders (id) WHERE status = 'placed' AND payment IN ('', 'paid');
