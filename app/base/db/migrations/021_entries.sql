ALTER TABLE entries ADD COLUMN note TEXT NOT NULL DEFAULT '';

-- A lead time that nobody gave follows the repeat. A repeat that is stored already keeps the one that it has.
ALTER TABLE entries ADD COLUMN lead_given INTEGER NOT NULL DEFAULT 0;
UPDATE entries SET lead_given = true WHERE every > 0 OR lead != 7;

-- A repeat's lead time acts as at most one day less than its shortest step. Every start counts the items anew.
UPDATE items SET lead = min(items.lead, shortest_step - 1)
FROM (
  SELECT seq, CASE unit
    WHEN 'tag' THEN every
    WHEN 'woche' THEN 7 * every
    WHEN 'monat' THEN 365 * (every / 12) + ('[0,28,59,89,120,150,181,212,242,273,303,334]' ->> (every % 12))
    ELSE 365 * every
  END AS shortest_step FROM entries WHERE every > 0
)
WHERE source = 'entries' AND id = seq;

-- The date and repeat that an entry was created or last replaced with. A PUT that sends them again changes no date.
ALTER TABLE entries ADD COLUMN sent_due   TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN sent_every INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN sent_unit  TEXT NOT NULL DEFAULT '';
UPDATE entries SET sent_due = iif(every > 0, first, due), sent_every = every, sent_unit = unit;

-- The account that chose the entry's id. It is NULL for a UUID that was made
-- here, and for an entry that was shared before this was kept.
ALTER TABLE entries ADD COLUMN named_by INTEGER REFERENCES users ON DELETE SET NULL;
UPDATE entries SET named_by = user_id
  WHERE user_id IN (SELECT id FROM users WHERE NOT is_group) AND id NOT LIKE '________-____-____-____-____________';
