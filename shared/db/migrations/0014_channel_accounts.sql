-- A tenant's rate and hold, apart for each channel, so that one provider's refusal stops no other.
-- It replaces `numbers`, which stays because workers of 0.1.0 write to it while they finish their
-- turns during an upgrade. Unlogged: a lost row costs at most one refused send.
CREATE UNLOGGED TABLE channel_accounts (
    tenant_id text NOT NULL,
    channel text NOT NULL,
    -- When the next send may start.
    free_at timestamptz NOT NULL,
    -- While the provider refuses the account: why, a keyed hash of the credentials that it
    -- refused, and when one reply may try again.
    held_for text,
    held_key bytea,
    probe_at timestamptz,
    PRIMARY KEY (tenant_id, channel)
);
