-- A word that an operator taught one tenant's assistant. It is no part of the tenant's record,
-- which `apply` replaces whole.
CREATE TABLE taught_words (
    tenant_id text NOT NULL REFERENCES tenants,
    word text NOT NULL,
    -- Lower case, without accents.
    folded text NOT NULL,
    -- `tool`, `tool/measures/name` and the like, or `-` for a word that changes nothing.
    meaning text NOT NULL,
    taught_by text NOT NULL,
    taught_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, folded, meaning)
);
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON taught_words
    EXECUTE FUNCTION move_config_revision();

CREATE INDEX trace_events_not_understood ON trace_events (tenant_id, at)
    WHERE kind = 'not_understood';
