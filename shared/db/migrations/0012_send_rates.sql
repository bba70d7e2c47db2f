-- What workers share in order to keep within Meta's rates.

-- Written at every send, so it is kept off the disk. A crash only forgets the last moments.
CREATE UNLOGGED TABLE numbers (
    tenant_id text PRIMARY KEY,
    -- When the next send may start.
    free_at timestamptz NOT NULL,
    -- While Meta refuses the number: why, a keyed hash of the credentials that it refused, and
    -- when one reply may try again.
    held_for text,
    held_key bytea,
    probe_at timestamptz
);

-- Each reply moves this on by one interval. How far ahead it is says how much burst is used.
ALTER TABLE conversations ADD paced_until timestamptz NOT NULL DEFAULT 'epoch';

-- An operator asked for this message to be answered, however late or hasty it was.
ALTER TABLE inbox ADD is_retried boolean NOT NULL DEFAULT false;

UPDATE inbox SET error = 'throttled' WHERE state = 'throttled';
DROP INDEX inbox_troubled;
CREATE INDEX inbox_troubled ON inbox (tenant_id, id) WHERE state <> 'done';

CREATE OR REPLACE VIEW due_conversations AS
SELECT conversations.id, conversations.tenant_id, min(since) AS since
FROM (
    SELECT conversation_id, not_before, received_at AS since FROM inbox WHERE state = 'open'
    UNION ALL
    SELECT conversation_id, not_before, created_at FROM outbox WHERE state IN ('pending', 'sending')
) AS work
JOIN conversations ON conversations.id = conversation_id AND leased_until < now()
GROUP BY conversations.id
HAVING max(not_before) <= now();
