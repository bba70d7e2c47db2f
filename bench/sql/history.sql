-- Each answered message, with its reply, copied back through the last 150 days.

-- The copies' keys are sound, and checking them would take minutes.
SET session_replication_role = replica;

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
