CREATE TABLE oauth_clients (
    id text PRIMARY KEY,
    -- Who vouches for it: the operator's file, nobody, or the site in its id.
    origin text NOT NULL CHECK (origin IN ('file', 'registration', 'document')),
    name text NOT NULL,
    redirect_uris text[] NOT NULL,
    -- A client may prove itself in any of the ways that it has.
    is_public boolean NOT NULL,
    secret_hash bytea,
    jwks jsonb,
    jwks_uri text,
    active boolean NOT NULL DEFAULT true,
    saved_at timestamptz NOT NULL DEFAULT now(),
    -- Cleared once someone connects with it.
    expires_at timestamptz
);
CREATE INDEX ON oauth_clients (expires_at) WHERE expires_at IS NOT NULL;

-- One person's approval of one client: first a code, then a chain of refresh tokens.
CREATE TABLE oauth_grants (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    client_id text NOT NULL REFERENCES oauth_clients ON DELETE CASCADE,
    username text NOT NULL REFERENCES oauth_users ON DELETE CASCADE,
    account_stamp text NOT NULL,
    resource text NOT NULL,
    code_hash bytea NOT NULL UNIQUE,
    code_challenge text NOT NULL,
    redirect_uri text NOT NULL,
    -- Of the secret that all its refresh tokens share. Null until the code is redeemed.
    chain_hash bytea UNIQUE,
    generation integer NOT NULL DEFAULT 0,
    -- When the latest generations were issued.
    rotations timestamptz[] NOT NULL DEFAULT '{}',
    renewed_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON oauth_grants (client_id);
CREATE INDEX ON oauth_grants (username);
CREATE INDEX ON oauth_grants (expires_at);

-- Only what takes access away empties the caches: strangers register, and refreshes are many.
CREATE TRIGGER changed AFTER UPDATE ON oauth_clients FOR EACH ROW
    WHEN (OLD.active <> NEW.active) EXECUTE FUNCTION move_config_revision();
CREATE TRIGGER changed AFTER DELETE ON oauth_grants FOR EACH ROW
    WHEN (OLD.expires_at > now()) EXECUTE FUNCTION move_config_revision();
CREATE TRIGGER emptied AFTER TRUNCATE ON oauth_grants EXECUTE FUNCTION move_config_revision();
