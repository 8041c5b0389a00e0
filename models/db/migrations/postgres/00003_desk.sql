-- +goose Up
CREATE TABLE cases (
    id          BIGINT  PRIMARY KEY,
    opened_at   BIGINT  NOT NULL,
    reasons     BIGINT  NOT NULL,
    held        BOOLEAN NOT NULL,
    all_shipped BOOLEAN NOT NULL,
    size        BIGINT  NOT NULL,
    version     BIGINT  NOT NULL,
    changed_by  TEXT    NOT NULL DEFAULT '',
    verdict     TEXT    NOT NULL DEFAULT '', -- empty while the case is open
    kept        TEXT    NOT NULL DEFAULT '',
    closed_at   BIGINT  NOT NULL DEFAULT 0,
    merged_into BIGINT  NOT NULL DEFAULT 0
);
CREATE INDEX cases_queue ON cases (held DESC, all_shipped, opened_at, id) WHERE verdict = '';

CREATE TABLE case_orders (
    case_id  BIGINT  NOT NULL REFERENCES cases (id),
    order_id BIGINT  NOT NULL REFERENCES orders (id),
    by_hand  BOOLEAN NOT NULL,
    PRIMARY KEY (case_id, order_id)
);
CREATE INDEX case_orders_order ON case_orders (order_id);

CREATE INDEX orders_to_ship ON orders (id) WHERE status = 'placed';
CREATE INDEX orders_to_return ON orders (id) WHERE status = 'shipped' AND duplicate_of <> 0;

-- One row for every 512 orders; see models/directory.go. The tables are apart so that a scan reads one.
CREATE TABLE directory_clues (page BIGINT PRIMARY KEY, newest_at BIGINT NOT NULL, clues BYTEA NOT NULL);
CREATE TABLE directory_names (page BIGINT PRIMARY KEY, entries TEXT NOT NULL);
CREATE TABLE directory_phones (page BIGINT PRIMARY KEY, entries TEXT NOT NULL);
-- Uncompressed, because a search reads every row.
ALTER TABLE directory_clues ALTER clues SET STORAGE EXTERNAL;
ALTER TABLE directory_names ALTER entries SET STORAGE EXTERNAL;
ALTER TABLE directory_phones ALTER entries SET STORAGE EXTERNAL;

CREATE TABLE tallies (
    day   BIGINT  NOT NULL, -- days since 1970, UTC
    name  TEXT    NOT NULL,
    count BIGINT  NOT NULL,
    cents BIGINT  NOT NULL,
    PRIMARY KEY (day, name)
);
