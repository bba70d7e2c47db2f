-- Each answered message, with its reply, copied back through the last 150 days.

-- The copies' keys are sound, and checking them would take minutes.
SET session_replication_role = replica;

-- Building the indexes afterwards is several times faster than filling them row by row.
CREATE TEMPORARY TABLE set_aside AS
SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition FROM pg_index
WHERE indrelid IN ('inbox'::regclass, 'outbox'::regclass) AND NOT indisunique;
LOCK inbox, outbox;
DO $$ BEGIN EXECUTE (SELECT string_agg('DROP INDEX ' || name, ';') FROM set_aside); END $$;

WITH copied AS (
    INSERT INTO inbox (tenant_id, conversation_id, provider_key, trace_id, content, received_at, state)
    SELECT tenant_id, conversation_id, sha256(provider_key || int4send(n)), md5(trace_id || n),
           content, now() - (1 + 149.0 * n / {copies}) * interval '1 day', 'done'
    FROM generate_series({copies}, 1, -1) AS n, inbox
    RETURNING id, conversation_id, provider_key, trace_id, received_at
)
INSERT INTO outbox (tenant_id, conversation_id, inbox_id, trace_id, provider_key, content,
                    created_at, started_at, state)
SELECT tenant_id, conversation_id, copied.id, copied.trace_id, copied.provider_key, content,
       received_at, received_at, 'read'
FROM copied JOIN outbox USING (conversation_id);

DO $$ BEGIN EXECUTE (SELECT string_agg(definition, ';') FROM set_aside); END $$;
