-- Since when an MQTT webhook's numbers have not come back from its broker, and whether its owner accepts that.
ALTER TABLE webhooks ADD COLUMN unconfirmed_since INTEGER;
ALTER TABLE webhooks ADD COLUMN unconfirmed_accepted INTEGER NOT NULL DEFAULT 0;

-- Home Assistant's YAML takes its unique ids from the device. What was pasted before had the row's id there.
UPDATE webhooks SET device = CAST(id AS TEXT) WHERE receiver = 'homeassistant';
