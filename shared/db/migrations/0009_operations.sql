-- Handoff, cost and erasure.

-- Whatever hangs on a conversation goes with it.
ALTER TABLE inbox DROP CONSTRAINT inbox_conversation_id_fkey,
    ADD FOREIGN KEY (conversation_id) REFERENCES conversations ON DELETE CASCADE;
ALTER TABLE outbox DROP CONSTRAINT outbox_conversation_id_fkey,
    DROP CONSTRAINT outbox_inbox_id_fkey,
    ADD FOREIGN KEY (conversation_id) REFERENCES conversations ON DELETE CASCADE,
    ADD FOREIGN KEY (inbox_id) REFERENCES inbox ON DELETE CASCADE,
    -- What an attendant writes, and the end of a handoff, answer no one message.
    ALTER inbox_id DROP NOT NULL,
    ADD author text,
    ADD cost numeric;
ALTER TABLE trace_events DROP CONSTRAINT trace_events_conversation_id_fkey,
    ADD FOREIGN KEY (conversation_id) REFERENCES conversations ON DELETE CASCADE;
-- Set on a conversation whose sender turned out to have another.
ALTER TABLE conversations ADD same_as uuid REFERENCES conversations ON DELETE CASCADE;

CREATE INDEX conversations_same_as ON conversations (same_as) WHERE same_as IS NOT NULL;
CREATE INDEX inbox_by_tenant_time ON inbox (tenant_id, received_at);
CREATE INDEX inbox_troubled ON inbox (tenant_id, id) WHERE state IN ('open', 'failed');
CREATE INDEX outbox_by_tenant_time ON outbox (tenant_id, created_at);
CREATE INDEX outbox_by_conversation ON outbox (conversation_id, created_at);
CREATE INDEX outbox_troubled ON outbox (tenant_id, id) WHERE state IN ('pending', 'sending', 'failed');
CREATE INDEX trace_events_by_conversation ON trace_events (conversation_id);

-- While a conversation has a row here, the assistant is silent in it.
CREATE TABLE handoffs (
    conversation_id uuid PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    tenant_id text NOT NULL,
    -- The message that asked for a person. Null when an attendant stepped in unasked.
    asked_in bigint,
    attendant text,
    opened_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL
);

-- Webhooks that Guarita sends.
CREATE TABLE notices (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    tenant_id text NOT NULL REFERENCES tenants,
    -- A notice about a conversation goes to the tenant, and any other to the operator.
    conversation_id uuid REFERENCES conversations ON DELETE CASCADE,
    -- What it is about. Nothing is told twice.
    occasion text NOT NULL,
    content bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    state text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'sent', 'failed')),
    attempts integer NOT NULL DEFAULT 0,
    not_before timestamptz NOT NULL DEFAULT 'epoch',
    error text,
    UNIQUE (tenant_id, occasion)
);
CREATE INDEX notices_pending ON notices (not_before) WHERE state = 'pending';
CREATE INDEX ON notices (conversation_id);

-- Names nobody, so it outlives erasure and retention. The day is the tenant's.
CREATE TABLE usage_days (
    tenant_id text NOT NULL REFERENCES tenants,
    day date NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    audio_seconds double precision NOT NULL,
    spoken_characters bigint NOT NULL,
    messages bigint NOT NULL,
    -- In reais, at the prices of the moment of use. Null while nothing used had a price.
    cost numeric,
    PRIMARY KEY (tenant_id, day)
);

CREATE UNLOGGED TABLE workers (
    id uuid PRIMARY KEY,
    seen_at timestamptz NOT NULL
);

-- Meta redelivers for seven days. A deleted message leaves its keyed hash for that long and a day.
CREATE TABLE erased_messages (
    tenant_id text NOT NULL,
    provider_key bytea NOT NULL,
    keep_until date NOT NULL,
    PRIMARY KEY (tenant_id, provider_key)
);

CREATE FUNCTION remember_erased_message() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO erased_messages VALUES (OLD.tenant_id, OLD.provider_key, current_date + 8)
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
CREATE TRIGGER erased AFTER DELETE ON inbox FOR EACH ROW EXECUTE FUNCTION remember_erased_message();

-- Files a message under its sender's conversation. Returns that conversation, or null for a
-- message seen before.
CREATE OR REPLACE FUNCTION accept_message(
    tenant text, in_channel text, new_user_key bytea, new_scoped_key bytea, new_user_id bytea,
    message_key bytea, trace text, message bytea
) RETURNS uuid LANGUAGE plpgsql AS $$
DECLARE
    held conversations;
BEGIN
    -- One writer for each tenant: no sender gets two conversations, and ids follow commit order.
    PERFORM pg_advisory_xact_lock(hashtext('guarita.inbox'), hashtext(tenant));
    IF EXISTS (SELECT FROM inbox WHERE tenant_id = tenant AND provider_key = message_key)
        OR EXISTS (SELECT FROM erased_messages WHERE tenant_id = tenant AND provider_key = message_key)
    THEN
        RETURN NULL;
    END IF;

    SELECT * INTO held FROM conversations
    WHERE tenant_id = tenant AND channel = in_channel AND user_key = new_user_key;
    IF NOT FOUND THEN
        SELECT * INTO held FROM conversations
        WHERE tenant_id = tenant AND channel = in_channel AND scoped_key = new_scoped_key;
    END IF;

    IF NOT FOUND THEN
        INSERT INTO conversations (tenant_id, channel, user_key, scoped_key, user_id)
        VALUES (tenant, in_channel, new_user_key, new_scoped_key, new_user_id)
        RETURNING * INTO held;
    ELSIF new_user_key IS NOT NULL AND new_scoped_key IS NOT NULL
        AND (held.user_key, held.scoped_key) IS DISTINCT FROM (new_user_key, new_scoped_key)
    THEN
        -- This message links the two ids, so either one leads here from now on.
        UPDATE conversations SET scoped_key = NULL, same_as = nullif(held.id, id)
        WHERE tenant_id = tenant AND channel = in_channel AND scoped_key = new_scoped_key;
        UPDATE conversations
        SET user_key = new_user_key, scoped_key = new_scoped_key, user_id = new_user_id, same_as = NULL
        WHERE id = held.id;
    END IF;

    INSERT INTO inbox (tenant_id, conversation_id, provider_key, trace_id, content)
    VALUES (tenant, held.id, message_key, trace, message);
    RETURN held.id;
END $$;
