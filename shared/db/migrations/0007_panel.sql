-- What the panel searches and orders people by: lower case, without accents.
ALTER TABLE user_access ADD search_text text NOT NULL GENERATED ALWAYS AS (lower(regexp_replace(
    normalize(coalesce(name, '') || ' ' || coalesce(email, ''), NFKD), '[\u0300-\u036f]', '', 'g'
))) STORED;

CREATE INDEX outbox_by_trace ON outbox (trace_id);

-- A session copies its account's rights, so it ends when they or the password change.
CREATE FUNCTION end_operator_sessions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM operator_sessions WHERE username = OLD.username;
    RETURN NULL;
END $$;
CREATE TRIGGER rights_changed AFTER UPDATE ON oauth_users FOR EACH ROW
    WHEN ((OLD.username, OLD.password_hash, OLD.role, OLD.tenant_id, OLD.active)
          IS DISTINCT FROM (NEW.username, NEW.password_hash, NEW.role, NEW.tenant_id, NEW.active))
    EXECUTE FUNCTION end_operator_sessions();
CREATE TRIGGER removed AFTER DELETE ON oauth_users FOR EACH ROW
    EXECUTE FUNCTION end_operator_sessions();
