-- +goose Up
-- The match index gets new keys. It starts empty, and the desk files the orders again; see models/desk/match_refile.go.
DROP TABLE directory_clues;
DROP TABLE directory_names;
DROP TABLE directory_phones;

-- One row for every 512 orders; see models/desk/matchindex.
CREATE TABLE match_records (page BIGINT PRIMARY KEY, newest_at BIGINT NOT NULL, records BYTEA NOT NULL);
CREATE TABLE match_names (page BIGINT PRIMARY KEY, lines BYTEA NOT NULL);
CREATE TABLE match_phones (page BIGINT PRIMARY KEY, lines BYTEA NOT NULL);
-- Uncompressed, because a search reads every row.
ALTER TABLE match_records ALTER records SET STORAGE EXTERNAL;
ALTER TABLE match_names ALTER lines SET STORAGE EXTERNAL;
ALTER TABLE match_phones ALTER lines SET STORAGE EXTERNAL;

-- The desk works from the name and the address as they were typed.
ALTER TABLE orders DROP COLUMN name_key;
ALTER TABLE orders DROP COLUMN address_key;
