-- When a reply's latest send began. A "sim" written before that cannot be an answer to it.
ALTER TABLE outbox ADD started_at timestamptz;

-- For retention.
CREATE INDEX trace_events_by_age ON trace_events (tenant_id, at);
CREATE INDEX delivery_statuses_by_age ON delivery_statuses (tenant_id, received_at);
