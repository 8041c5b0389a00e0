-- +goose Up
-- Only the orders of frequent shoppers are in orders_look_alike; see models/look_alike.go.
DROP INDEX orders_look_alike;
ALTER TABLE orders ADD COLUMN frequent BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE orders SET frequent = TRUE WHERE shopper_id IN (SELECT shopper_id FROM orders GROUP BY shopper_id HAVING count(*) > 8);
CREATE INDEX orders_look_alike ON orders (shopper_id, fingerprint, id) WHERE frequent;
