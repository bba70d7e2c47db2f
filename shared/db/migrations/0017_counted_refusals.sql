-- How many requests the row stands for. Those that a caller makes past their rate share one.
ALTER TABLE audit_log ADD COLUMN calls integer NOT NULL DEFAULT 1;
