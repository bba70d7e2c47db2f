-- A one-time code, and the business-scoped id of whoever sent it.
CREATE TABLE links (
    person_id uuid PRIMARY KEY REFERENCES user_access ON DELETE CASCADE,
    tenant_id text NOT NULL,
    -- The person's phone when the code was made. A scoped id belongs to one phone, so the link
    -- holds only while the person still has that identity.
    match_key text NOT NULL,
    code_key bytea NOT NULL UNIQUE,
    expires_at timestamptz NOT NULL,
    -- The message that spent the code.
    used_in bigint,
    scoped_id text,
    UNIQUE (tenant_id, scoped_id)
);
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON links
    EXECUTE FUNCTION move_config_revision();

CREATE VIEW current_links AS
SELECT DISTINCT links.* FROM links JOIN user_identities USING (tenant_id, person_id, match_key);
