-- The senders with no access who wrote on each of a tenant's days, which caps the refusals that
-- all workers together send. It names nobody, so it outlives erasure and retention.
CREATE TABLE stranger_days (
    tenant_id text NOT NULL REFERENCES tenants,
    day date NOT NULL,
    senders integer NOT NULL,
    PRIMARY KEY (tenant_id, day)
);
