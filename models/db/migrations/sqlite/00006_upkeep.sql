-- +goose Up
-- orders_look_alike also finds a shopper's orders, and each index costs a returning shopper a page to write.
DROP INDEX orders_shopper;

ALTER TABLE settings ADD COLUMN generation TEXT    NOT NULL DEFAULT ''; -- see Store.Generation
ALTER TABLE settings ADD COLUMN probes     INTEGER NOT NULL DEFAULT 0;  -- /readyz changes it, to see a commit succeed

-- A link lapses then if its guest has no order. Zero is never. The links that exist already get
-- 400 days, which is as long as the cookie of a guest's cart lasted.
ALTER TABLE guest_links ADD COLUMN lapses_at INTEGER NOT NULL DEFAULT 0;
UPDATE guest_links SET lapses_at = (unixepoch() + 400 * 86400) * 1000;
CREATE INDEX guest_links_lapsing ON guest_links (lapses_at) WHERE lapses_at <> 0;
