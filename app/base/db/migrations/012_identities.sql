-- Who a person is at the provider that they sign in through. All three are
-- empty for an account that is not linked. The name is only ever shown.
ALTER TABLE users ADD COLUMN identity_issuer  TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN identity_subject TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN identity_name    TEXT NOT NULL DEFAULT '';
CREATE UNIQUE INDEX users_by_identity ON users (identity_issuer, identity_subject) WHERE identity_issuer != '';
