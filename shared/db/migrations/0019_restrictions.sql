-- A person's `only`: for each restriction's name, the keys that they may see.
ALTER TABLE user_access ADD COLUMN restrictions jsonb NOT NULL DEFAULT '{}';
