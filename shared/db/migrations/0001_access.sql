-- What the server owns: who exists, what they may do, and what they did.

CREATE TABLE data_key (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    wrapped bytea NOT NULL
);

CREATE TABLE tenants (
    tenant_id text PRIMARY KEY,
    name text NOT NULL,
    -- Deferred, so that one file can move a number between two tenants.
    phone_number_id text UNIQUE DEFERRABLE INITIALLY DEFERRED,
    active boolean NOT NULL DEFAULT true,
    config jsonb NOT NULL DEFAULT '{}'
);

CREATE TABLE user_access (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    tenant_id text NOT NULL REFERENCES tenants,
    name text,
    email text,
    scopes text[] NOT NULL DEFAULT '{}',
    max_info_level integer NOT NULL DEFAULT 1,
    branches jsonb NOT NULL DEFAULT '[]',
    active boolean NOT NULL DEFAULT true,
    UNIQUE (tenant_id, id)
);

CREATE TABLE user_identities (
    tenant_id text NOT NULL,
    channel text NOT NULL,
    user_id text NOT NULL,
    -- user_id as it is compared: a Brazilian mobile always has its ninth digit here.
    match_key text NOT NULL,
    person_id uuid NOT NULL,
    PRIMARY KEY (tenant_id, match_key, channel),
    FOREIGN KEY (tenant_id, person_id) REFERENCES user_access (tenant_id, id) ON DELETE CASCADE
);
CREATE INDEX ON user_identities (person_id);

CREATE TABLE mcp_clients (
    id text PRIMARY KEY,
    name text,
    token_hash bytea NOT NULL UNIQUE DEFERRABLE INITIALLY DEFERRED,
    -- A credential is one person's, or an integrator's with a list of tenants.
    person_id uuid REFERENCES user_access ON DELETE CASCADE,
    allowed_tenant_ids text[],
    scopes text[],
    active boolean NOT NULL DEFAULT true,
    CHECK ((person_id IS NULL) <> (allowed_tenant_ids IS NULL))
);

CREATE TABLE mcp_tools (
    name text PRIMARY KEY,
    pack text NOT NULL,
    description text NOT NULL,
    active_in_definition boolean NOT NULL,
    -- The operator's switch. Syncing the definitions never touches it.
    active boolean NOT NULL DEFAULT true
);

-- No foreign keys: the audit outlives the rows it speaks of.
CREATE TABLE audit_log (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    trace_id text NOT NULL,
    trace_label text,
    credential_id text,
    tenant_id text,
    person_id uuid,
    tool text,
    branch_id text,
    -- An outcome in lower case, or an error code in upper case.
    result text NOT NULL,
    duration_ms real NOT NULL
);
CREATE INDEX ON audit_log (trace_id);
CREATE INDEX ON audit_log (tenant_id, at);

-- Every process empties its caches when this number moves.
CREATE TABLE config_revision (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    revision xid8 NOT NULL
);
INSERT INTO config_revision (revision) VALUES (pg_current_xact_id());

CREATE FUNCTION move_config_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- Once a transaction, however many statements it has.
    UPDATE config_revision SET revision = pg_current_xact_id()
    WHERE revision <> pg_current_xact_id();
    RETURN NULL;
END $$;

CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON tenants
    EXECUTE FUNCTION move_config_revision();
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON user_access
    EXECUTE FUNCTION move_config_revision();
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON user_identities
    EXECUTE FUNCTION move_config_revision();
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON mcp_clients
    EXECUTE FUNCTION move_config_revision();
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON mcp_tools
    EXECUTE FUNCTION move_config_revision();
