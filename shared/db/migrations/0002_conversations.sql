-- What the bridge owns. Content is encrypted. Senders' and Meta's ids are kept as keyed hashes,
-- because a message id spells out the sender's phone.

CREATE TABLE conversations (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    tenant_id text NOT NULL REFERENCES tenants,
    channel text NOT NULL,
    -- On WhatsApp: the phone and the business-scoped id. Either may be missing.
    user_key bytea,
    scoped_key bytea,
    user_id bytea,
    memory bytea,
    fence bigint NOT NULL DEFAULT 0,
    leased_until timestamptz NOT NULL DEFAULT 'epoch',
    UNIQUE (tenant_id, channel, user_key),
    UNIQUE (tenant_id, channel, scoped_key)
);

CREATE TABLE inbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id text NOT NULL,
    conversation_id uuid NOT NULL REFERENCES conversations,
    provider_key bytea NOT NULL,
    trace_id text NOT NULL,
    content bytea NOT NULL,
    received_at timestamptz NOT NULL DEFAULT now(),
    state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'done', 'throttled', 'failed')),
    attempts integer NOT NULL DEFAULT 0,
    not_before timestamptz NOT NULL DEFAULT 'epoch',
    error text,
    UNIQUE (tenant_id, provider_key)
);
CREATE INDEX inbox_open ON inbox (conversation_id, id) WHERE state = 'open';
CREATE INDEX ON inbox (trace_id);
CREATE INDEX inbox_by_time ON inbox (conversation_id, received_at);

CREATE TABLE outbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id text NOT NULL,
    conversation_id uuid NOT NULL REFERENCES conversations,
    inbox_id bigint NOT NULL REFERENCES inbox,
    trace_id text NOT NULL,
    -- Sent along with the message; Meta repeats it in each status.
    reference uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    provider_key bytea,
    content bytea NOT NULL,
    as_voice boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    state text NOT NULL DEFAULT 'pending'
        CHECK (state IN ('pending', 'sending', 'sent', 'failed', 'delivered', 'read', 'played')),
    attempts integer NOT NULL DEFAULT 0,
    -- Attempts of which we never learnt whether Meta took them.
    unconfirmed integer NOT NULL DEFAULT 0,
    not_before timestamptz NOT NULL DEFAULT 'epoch',
    error text
);
CREATE INDEX outbox_open ON outbox (conversation_id, id) WHERE state IN ('pending', 'sending');
CREATE INDEX ON outbox (inbox_id);
CREATE INDEX ON outbox (provider_key);

-- A voice note that fails, at once or in a later status, is queued again as text. The new
-- reference keeps the voice note's statuses from being taken for the text's.
CREATE FUNCTION fall_back_to_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.as_voice := false;
    NEW.state := 'pending';
    NEW.reference := gen_random_uuid();
    NEW.provider_key := NULL;
    NEW.unconfirmed := 0;
    NEW.not_before := 'epoch';
    RETURN NEW;
END $$;
CREATE TRIGGER voice_failed BEFORE UPDATE ON outbox
    FOR EACH ROW WHEN (NEW.as_voice AND NEW.state = 'failed') EXECUTE FUNCTION fall_back_to_text();

CREATE TABLE trace_events (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    tenant_id text NOT NULL,
    conversation_id uuid NOT NULL REFERENCES conversations,
    trace_id text NOT NULL,
    kind text NOT NULL,
    duration_ms real NOT NULL,
    detail bytea NOT NULL
);
CREATE INDEX ON trace_events (trace_id);

CREATE TABLE delivery_statuses (
    tenant_id text NOT NULL,
    provider_key bytea NOT NULL,
    status text NOT NULL,
    error_code integer,
    received_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, provider_key, status)
);

-- Conversations that nobody holds, with open work and nothing to wait for.
CREATE VIEW due_conversations AS
SELECT conversation_id AS id
FROM (
    SELECT conversation_id, not_before FROM inbox WHERE state = 'open'
    UNION ALL
    SELECT conversation_id, not_before FROM outbox WHERE state IN ('pending', 'sending')
) AS work
JOIN conversations ON conversations.id = conversation_id AND leased_until < now()
GROUP BY conversation_id
HAVING max(not_before) <= now();

-- Files a message under its sender's conversation. Returns that conversation, or null for a
-- message seen before.
CREATE FUNCTION accept_message(
    tenant text, in_channel text, new_user_key bytea, new_scoped_key bytea, new_user_id bytea,
    message_key bytea, trace text, message bytea
) RETURNS uuid LANGUAGE plpgsql AS $$
DECLARE
    held conversations;
BEGIN
    -- One writer for each tenant: no sender gets two conversations, and ids follow commit order.
    PERFORM pg_advisory_xact_lock(hashtext('guarita.inbox'), hashtext(tenant));
    IF EXISTS (SELECT FROM inbox WHERE tenant_id = tenant AND provider_key = message_key) THEN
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
        UPDATE conversations SET scoped_key = NULL
        WHERE tenant_id = tenant AND channel = in_channel AND scoped_key = new_scoped_key;
        UPDATE conversations
        SET user_key = new_user_key, scoped_key = new_scoped_key, user_id = new_user_id
        WHERE id = held.id;
    END IF;

    INSERT INTO inbox (tenant_id, conversation_id, provider_key, trace_id, content)
    VALUES (tenant, held.id, message_key, trace, message);
    RETURN held.id;
END $$;
