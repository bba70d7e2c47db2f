-- Reports and alerts that go as a provider's template, once the window has closed.

-- What the provider last said of each template. Null is not known.
CREATE TABLE message_templates (
    tenant_id text NOT NULL REFERENCES tenants ON DELETE CASCADE,
    channel text NOT NULL,
    kind text NOT NULL,
    status text,
    category text,
    -- Until then the provider is not asked again.
    fresh_until timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, channel, kind)
);

ALTER TABLE outbox
    -- Of a reply that has a headline: the error by which its provider says that the window is closed.
    ADD window_error text,
    -- The headline goes in place of the reply,
    ADD as_headline boolean NOT NULL DEFAULT false,
    -- and, if that failed, what had to follow from it has been done.
    ADD is_followed_up boolean NOT NULL DEFAULT false;
CREATE INDEX outbox_failed_headlines ON outbox (id)
    WHERE as_headline AND state = 'failed' AND NOT is_followed_up;

-- The provider may say that the window is closed at once, or in a later status. The new reference
-- keeps the reply's statuses from being taken for the headline's.
CREATE FUNCTION fall_back_to_headline() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.as_headline := true;
    NEW.as_file := false;
    NEW.state := 'pending';
    NEW.reference := gen_random_uuid();
    NEW.provider_key := NULL;
    NEW.unconfirmed := 0;
    NEW.not_before := 'epoch';
    RETURN NEW;
END $$;
-- Triggers fire in the order of their names, and no other fallback would pass a closed window.
CREATE TRIGGER closed_window BEFORE UPDATE ON outbox FOR EACH ROW
    WHEN (NEW.state = 'failed' AND NEW.error = NEW.window_error AND NOT NEW.as_headline)
    EXECUTE FUNCTION fall_back_to_headline();
