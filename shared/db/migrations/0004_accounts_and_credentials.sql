-- Who signs in with a password: to connect an MCP client as a person, to the panel, or both.
CREATE TABLE oauth_users (
    username text PRIMARY KEY,
    password_hash text NOT NULL,
    has_sample_password boolean NOT NULL DEFAULT false,
    name text,
    person_id uuid REFERENCES user_access ON DELETE CASCADE,
    role text CHECK (role IN ('platform_admin', 'tenant_admin')),
    -- The tenant that a tenant admin runs.
    tenant_id text REFERENCES tenants,
    active boolean NOT NULL DEFAULT true,
    CHECK ((role IS NOT DISTINCT FROM 'tenant_admin') = (tenant_id IS NOT NULL))
);
CREATE INDEX ON oauth_users (person_id);
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON oauth_users
    EXECUTE FUNCTION move_config_revision();

ALTER TABLE mcp_clients
    ALTER token_hash DROP NOT NULL,
    ADD expires_at timestamptz,
    -- The issuer whose JWTs stand for this credential.
    ADD jwt jsonb;

-- Rotated and revoked tokens. They are kept, so that an old file cannot bring one back.
CREATE TABLE retired_tokens (
    token_hash bytea PRIMARY KEY,
    credential_id text NOT NULL REFERENCES mcp_clients ON DELETE CASCADE,
    works_until timestamptz NOT NULL
);
CREATE INDEX ON retired_tokens (credential_id);
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON retired_tokens
    EXECUTE FUNCTION move_config_revision();

-- Apart from mcp_clients, where every write empties the caches.
CREATE TABLE credential_uses (
    credential_id text PRIMARY KEY REFERENCES mcp_clients ON DELETE CASCADE,
    last_used_at timestamptz NOT NULL
);
