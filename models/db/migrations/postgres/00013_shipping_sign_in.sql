-- +goose Up
-- A shipment names its sign-in, which tells two agents on one account apart; see models.Agent.
ALTER TABLE order_events ADD COLUMN sign_in TEXT NOT NULL DEFAULT '';
