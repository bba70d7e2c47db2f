-- A chart or a spreadsheet lives in its reply's row, so whatever deletes the reply deletes it.
ALTER TABLE outbox
    ADD COLUMN file bytea,
    ADD COLUMN as_file boolean NOT NULL DEFAULT false;
-- Sealed bytes do not compress.
ALTER TABLE outbox ALTER COLUMN file SET STORAGE EXTERNAL;

-- As a voice note does, a file that fails is queued again as text.
CREATE OR REPLACE FUNCTION fall_back_to_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.as_voice := false;
    NEW.as_file := false;
    NEW.state := 'pending';
    NEW.reference := gen_random_uuid();
    NEW.provider_key := NULL;
    NEW.unconfirmed := 0;
    NEW.not_before := 'epoch';
    RETURN NEW;
END $$;
CREATE TRIGGER file_failed BEFORE UPDATE ON outbox
    FOR EACH ROW WHEN (NEW.as_file AND NEW.state = 'failed') EXECUTE FUNCTION fall_back_to_text();
