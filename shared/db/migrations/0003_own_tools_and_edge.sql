-- A tool that an operator switched off for one tenant.
CREATE TABLE tools_switched_off (
    tenant_id text NOT NULL REFERENCES tenants,
    name text NOT NULL,
    PRIMARY KEY (tenant_id, name)
);
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON tools_switched_off
    EXECUTE FUNCTION move_config_revision();

-- Where replicas meet edge agents. Unlogged: a row lives for seconds, and its caller would not
-- outlive a crash either.
CREATE UNLOGGED TABLE edge_agents (
    tenant_id text NOT NULL,
    agent_id text NOT NULL,
    -- Only an agent's latest poll is handed commands.
    poll_id uuid NOT NULL,
    seen_at timestamptz NOT NULL,
    alive_until timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, agent_id)
);

CREATE UNLOGGED TABLE edge_commands (
    id uuid PRIMARY KEY,
    tenant_id text NOT NULL,
    query bytea NOT NULL,
    expires_at timestamptz NOT NULL,
    state text NOT NULL DEFAULT 'offered' CHECK (state IN ('offered', 'handed', 'running', 'done')),
    since timestamptz NOT NULL DEFAULT now(),
    holder text,
    refused_by text[] NOT NULL DEFAULT '{}',
    outcome bytea
);
CREATE INDEX ON edge_commands (tenant_id);
