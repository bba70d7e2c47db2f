-- Whose a conversation is, and totals that outlive it.

ALTER TABLE conversations
    -- Null while the conversation belongs to whoever has its sender's id. When that id leaves a
    -- person, the conversation stays with them here, and is closed: it loses its keys.
    ADD left_with uuid REFERENCES user_access ON DELETE CASCADE,
    -- False for those of 0.1.0 until the server has read in the audit who wrote in them.
    ADD is_attributed boolean NOT NULL DEFAULT false;
ALTER TABLE conversations ALTER is_attributed SET DEFAULT true;
CREATE INDEX conversations_left_with ON conversations (left_with) WHERE left_with IS NOT NULL;
CREATE INDEX conversations_unattributed ON conversations (tenant_id) WHERE NOT is_attributed;

-- What the overview counts of each deleted message and failed reply. It names nobody.
CREATE TABLE deleted_counts (
    tenant_id text NOT NULL,
    kind text NOT NULL CHECK (kind IN ('turn', 'failed_reply')),
    -- Cut to the quarter of an hour, which still tells the day in every time zone.
    at timestamptz NOT NULL,
    -- From the message to its stored reply.
    took_ms double precision
);
CREATE INDEX ON deleted_counts (tenant_id, at);

CREATE FUNCTION count_deleted_turn() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO deleted_counts
    SELECT OLD.tenant_id, 'turn', date_bin('15 minutes', OLD.received_at, 'epoch'),
           date_part('epoch', min(created_at) - OLD.received_at) * 1000
    FROM outbox WHERE inbox_id = OLD.id;
    RETURN OLD;
END $$;
-- The overview reaches back 30 days.
CREATE TRIGGER counted BEFORE DELETE ON inbox FOR EACH ROW
    WHEN (OLD.received_at > now() - interval '32 days') EXECUTE FUNCTION count_deleted_turn();

CREATE FUNCTION count_deleted_failure() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO deleted_counts
    VALUES (OLD.tenant_id, 'failed_reply', date_bin('15 minutes', OLD.created_at, 'epoch'));
    RETURN NULL;
END $$;
CREATE TRIGGER counted AFTER DELETE ON outbox FOR EACH ROW
    WHEN (OLD.state = 'failed' AND OLD.created_at > now() - interval '32 days')
    EXECUTE FUNCTION count_deleted_failure();
