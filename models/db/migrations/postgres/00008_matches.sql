-- +goose Up
-- Two orders that may be one purchase. Each end waits until an agent has ruled on that order.
CREATE TABLE matches (
    later         BIGINT  NOT NULL,
    earlier       BIGINT  NOT NULL,
    case_id       BIGINT  NOT NULL,
    reasons       BIGINT  NOT NULL,
    deliberate    BOOLEAN NOT NULL,
    later_waits   BOOLEAN NOT NULL,
    earlier_waits BOOLEAN NOT NULL,
    PRIMARY KEY (later, earlier)
);

-- A case of format 3 knew only its orders, so each is matched with the one before it. The case's reasons are that
-- match's only if there were two orders. Otherwise it is marked as inherited (128); see models/desk/case_inherited.go.
-- An order that an agent had kept does not wait again, unless the case was linked by hand.
INSERT INTO matches
SELECT later, earlier, case_id, CASE WHEN size = 2 THEN reasons ELSE 128 END, NOT held,
    verdict = '' AND (reasons & 8 <> 0 OR NOT EXISTS (SELECT 1 FROM order_events WHERE order_id = later AND action = 'kept')),
    verdict = '' AND (reasons & 8 <> 0 OR NOT EXISTS (SELECT 1 FROM order_events WHERE order_id = earlier AND action = 'kept'))
FROM (
    SELECT order_id AS later, lag(order_id) OVER (PARTITION BY case_id ORDER BY order_id) AS earlier, case_id, size, reasons, held, verdict
    FROM case_orders JOIN cases ON cases.id = case_id JOIN orders ON orders.id = order_id
    WHERE verdict <> '' OR status IN ('placed', 'shipped') AND duplicate_of = 0
) AS members
WHERE earlier IS NOT NULL ORDER BY verdict <> '', case_id DESC
ON CONFLICT DO NOTHING;

CREATE INDEX matches_earlier ON matches (earlier);
CREATE INDEX matches_open ON matches (case_id) WHERE later_waits OR earlier_waits;

UPDATE cases SET verdict = 'moot', closed_at = opened_at
WHERE verdict = '' AND id NOT IN (SELECT case_id FROM matches WHERE later_waits OR earlier_waits);

ALTER TABLE cases DROP COLUMN size;
ALTER TABLE cases DROP COLUMN version;
ALTER TABLE cases DROP COLUMN kept;

ALTER TABLE order_events ADD COLUMN reason TEXT NOT NULL DEFAULT ''; -- an agent's own words
