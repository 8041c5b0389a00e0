-- +goose Up
CREATE TABLE accounts (
    id            TEXT    PRIMARY KEY, -- its shopper ID
    email         TEXT    NOT NULL UNIQUE,
    password_hash TEXT    NOT NULL,
    staff         BOOLEAN NOT NULL
);

CREATE TABLE sign_ins (
    token_hash TEXT    PRIMARY KEY,
    account_id TEXT    NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
    expires_at BIGINT  NOT NULL
);
CREATE INDEX sign_ins_account ON sign_ins (account_id);

-- A guest's orders keep their shopper ID. This link is what brings them to an account.
CREATE TABLE guest_links (
    guest_id   TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE
);
CREATE INDEX guest_links_account ON guest_links (account_id);
