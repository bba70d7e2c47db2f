-- What the pages of both runtimes share: who is signed in, and what they changed.

CREATE TABLE operator_sessions (
    token_hash bytea PRIMARY KEY,
    username text NOT NULL,
    -- Null for a platform admin.
    tenant_id text REFERENCES tenants,
    expires_at timestamptz NOT NULL
);

-- No foreign keys: the audit outlives the rows it speaks of.
CREATE TABLE change_log (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    operator text NOT NULL,
    tenant_id text,
    action text NOT NULL,
    target text,
    fields text[] NOT NULL
);
CREATE INDEX ON change_log (tenant_id, id);
