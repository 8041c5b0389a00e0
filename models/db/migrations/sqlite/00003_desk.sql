-- +goose Up
CREATE TABLE cases (
    id          INTEGER PRIMARY KEY,
    opened_at   INTEGER NOT NULL,
    reasons     INTEGER NOT NULL,
    held        BOOLEAN NOT NULL,
    all_shipped BOOLEAN NOT NULL,
    size        INTEGER NOT NULL,
    version     INTEGER NOT NULL,
    changed_by  TEXT    NOT NULL DEFAULT '',
    verdict     TEXT    NOT NULL DEFAULT '', -- empty while the case is open
    kept        TEXT    NOT NULL DEFAULT '',
    closed_at   INTEGER NOT NULL DEFAULT 0,
    merged_into INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX cases_queue ON cases (held DESC, all_shipped, opened_at, id) WHERE verdict = '';

CREATE TABLE case_orders (
    case_id  INTEGER NOT NULL REFERENCES cases (id),
    order_id INTEGER NOT NULL REFERENCES orders (id),
    by_hand  BOOLEAN NOT NULL,
    PRIMARY KEY (case_id, order_id)
) WITHOUT ROWID;
CREATE INDEX case_orders_order ON case_orders (order_id);

CREATE INDEX orders_to_ship ON orders (id) WHERE status = 'placed';
CREATE INDEX orders_to_return ON orders (id) WHERE status = 'shipped' AND duplicate_of <> 0;

-- One row for every 512 orders; see models/directory.go. The tables are apart so that a scan reads one.
CREATE TABLE directory_clues (page INTEGER PRIMARY KEY, newest_at INTEGER NOT NULL, clues BLOB NOT NULL);
CREATE TABLE directory_names (page INTEGER PRIMARY KEY, entries TEXT NOT NULL);
CREATE TABLE directory_phones (page INTEGER PRIMARY KEY, entries TEXT NOT NULL);

CREATE TABLE tallies (
    day   INTEGER NOT NULL, -- days since 1970, UTC
    name  TEXT    NOT NULL,
    count INTEGER NOT NULL,
    cents INTEGER NOT NULL,
    PRIMARY KEY (day, name)
) WITHOUT ROWID;
