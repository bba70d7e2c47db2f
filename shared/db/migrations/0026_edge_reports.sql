ALTER TABLE edge_agents
    -- JSON: its version, its engine and its files' fingerprints. An agent of 0.1.0 sends none.
    ADD COLUMN report text,
    ADD COLUMN has_previous_token boolean NOT NULL DEFAULT false;
