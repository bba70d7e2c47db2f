-- Reports and alerts. The server makes and changes them, and workers run them.

CREATE TABLE subscriptions (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    tenant_id text NOT NULL,
    person_id uuid NOT NULL,
    kind text NOT NULL CHECK (kind IN ('report', 'alert')),
    -- The same for the same call, schedule and condition.
    request_key bytea NOT NULL,
    content bytea NOT NULL,
    -- The credential that vouched for its owner, if one did. Runs stay within its rights.
    credential_id text,
    created_at timestamptz NOT NULL DEFAULT now(),
    paused_by text CHECK (paused_by IN ('owner', 'operator')),
    -- It stays until retention deletes it, as the record of consent.
    ended_at timestamptz,

    -- When a worker should next take it. While one has it, when that worker's claim runs out.
    wake_at timestamptz DEFAULT now(),
    -- Moves at each claim and change, so that a run which was overtaken stores nothing.
    fence bigint NOT NULL DEFAULT 0,
    -- A report's due times up to here have been dealt with.
    done_until timestamptz NOT NULL DEFAULT now(),
    -- Someone asked for it to be sent now.
    asked_at timestamptz,
    alert_state bytea,
    failures integer NOT NULL DEFAULT 0,
    last_failure text,
    -- Set once it counts as failing, which is when its owner is told.
    failing_since timestamptz,
    last_sent_at timestamptz,
    FOREIGN KEY (tenant_id, person_id) REFERENCES user_access (tenant_id, id) ON DELETE CASCADE
);
CREATE INDEX subscriptions_to_wake ON subscriptions (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX ON subscriptions (tenant_id, person_id);
CREATE UNIQUE INDEX subscriptions_once ON subscriptions (person_id, request_key)
    WHERE ended_at IS NULL;

-- A run that spoke, committed with its outbox rows.
CREATE TABLE subscription_runs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    subscription_id uuid NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
    tenant_id text NOT NULL,
    due_at timestamptz NOT NULL,
    trace_id text NOT NULL,
    -- What has not gone out by then is withdrawn.
    expires_at timestamptz NOT NULL,
    -- Its call, for a message that continues it.
    topic bytea,
    UNIQUE (subscription_id, due_at)
);
CREATE INDEX ON subscription_runs (tenant_id, due_at);

ALTER TABLE outbox ADD run_id bigint REFERENCES subscription_runs ON DELETE CASCADE;
CREATE INDEX outbox_by_run ON outbox (run_id) WHERE run_id IS NOT NULL;

-- With another zone or other holidays, each report's next time is worked out again. The second
-- lets workers hear of the change first.
CREATE FUNCTION reschedule_reports() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE subscriptions SET wake_at = clock_timestamp() + interval '1 second', fence = fence + 1
    WHERE tenant_id = NEW.tenant_id AND kind = 'report' AND paused_by IS NULL AND ended_at IS NULL;
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER calendar_changed AFTER UPDATE ON tenants INITIALLY DEFERRED FOR EACH ROW
    WHEN (OLD.config->'timezone' IS DISTINCT FROM NEW.config->'timezone'
          OR OLD.config->'subscriptions' IS DISTINCT FROM NEW.config->'subscriptions')
    EXECUTE FUNCTION reschedule_reports();

-- A figure that is still queued, as in an outage, does not reach someone who has since lost a right.
CREATE FUNCTION withdraw_runs() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE subscription_runs SET expires_at = now()
    WHERE expires_at > now() AND subscription_id IN (
        SELECT id FROM subscriptions WHERE tenant_id = NEW.tenant_id AND person_id = NEW.id);
    RETURN NULL;
END $$;
CREATE TRIGGER narrowed AFTER UPDATE ON user_access FOR EACH ROW
    WHEN (OLD.active AND NOT NEW.active OR NEW.max_info_level < OLD.max_info_level
          OR NOT (NEW.scopes @> OLD.scopes AND NEW.branches @> OLD.branches)
          OR NEW.restrictions <> OLD.restrictions)
    EXECUTE FUNCTION withdraw_runs();
