-- What the server remembers between calls: journeys, idempotency keys, confirmations, counts of
-- wrong CPFs and the tenants' signing keys.
CREATE TABLE call_state (
    tenant_id text NOT NULL,
    -- A keyed hash of kind, owner and name.
    key bytea NOT NULL,
    kind text NOT NULL,
    -- 'conversation:<id>', 'person:<id>' or a credential's id.
    owner text,
    version uuid NOT NULL,
    content bytea NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, key)
);
CREATE INDEX ON call_state (expires_at);

ALTER TABLE audit_log
    ADD COLUMN correlation_id text,
    ADD COLUMN subject text,
    -- How a call that needs confirmation got it.
    ADD COLUMN consent text;
