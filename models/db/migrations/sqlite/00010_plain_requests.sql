-- +goose Up
-- The request IDs of the scheme check-first. The index is not unique, for that scheme has no constraint.
CREATE TABLE plain_requests (
    order_id   INTEGER PRIMARY KEY REFERENCES orders (id),
    request_id TEXT    NOT NULL
);
CREATE INDEX plain_requests_id ON plain_requests (request_id);
