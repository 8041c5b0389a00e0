-- +goose Up
-- The match index gets new keys. It starts empty, and the desk files the orders again; see models/desk/match_refile.go.
DROP TABLE directory_clues;
DROP TABLE directory_names;
DROP TABLE directory_phones;

-- One row for every 512 orders; see models/desk/matchindex.
CREATE TABLE match_records (page INTEGER PRIMARY KEY, newest_at INTEGER NOT NULL, records BLOB NOT NULL);
CREATE TABLE match_names (page INTEGER PRIMARY KEY, lines BLOB NOT NULL);
CREATE TABLE match_phones (page INTEGER PRIMARY KEY, lines BLOB NOT NULL);

-- The desk works from the name and the address as they were typed.
ALTER TABLE orders DROP COLUMN name_key;
ALTER TABLE orders DROP COLUMN address_key;
