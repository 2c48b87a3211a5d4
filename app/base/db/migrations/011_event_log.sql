-- Where a delivery's last attempt went. Its webhook may have moved since.
ALTER TABLE deliveries ADD COLUMN origin TEXT NOT NULL DEFAULT '';

-- The time of the first of a webhook's failures in a row.
ALTER TABLE event_webhooks ADD COLUMN first_failure_at INTEGER;
