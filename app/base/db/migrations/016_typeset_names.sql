-- Names are compared without their typesetting: ligatures, kinds of hyphen and invisible marks.
WITH RECURSIVE
  swaps (step, typeset, plain) AS (VALUES
    (1, 0xfb00, 'ff'), (2, 0xfb01, 'fi'), (3, 0xfb02, 'fl'), (4, 0xfb03, 'ffi'), (5, 0xfb04, 'ffl'),
    (6, 0xfb05, 'st'), (7, 0xfb06, 'st'), (8, 0x2010, '-'), (9, 0x2011, '-'), (10, 0x2013, '-'),
    (11, 0x2212, '-'), (12, 0x2019, ''''), (13, 0x00ad, ''), (14, 0x200b, ''), (15, 0x2060, ''),
    (16, 0xfeff, ''), (17, 0x200e, ''), (18, 0x200f, ''), (19, 0x202a, ''), (20, 0x202b, ''),
    (21, 0x202c, ''), (22, 0x202d, ''), (23, 0x202e, ''), (24, 0x2066, ''), (25, 0x2067, ''),
    (26, 0x2068, ''), (27, 0x2069, '')),
  folded (id, step, name) AS (
    SELECT id, 0, folded_name FROM users
    UNION ALL
    SELECT id, swaps.step, replace(name, char(typeset), plain) FROM folded JOIN swaps ON swaps.step = folded.step + 1)
UPDATE OR IGNORE users
SET folded_name = (
  SELECT trim(replace(name, '  ', ' ')) FROM folded WHERE folded.id = users.id ORDER BY step DESC LIMIT 1);
