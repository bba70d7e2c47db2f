-- Messages that share a turn, and what a conversation remembered at each answer.

-- The message whose turn answers this one too: the first of a burst, or another photo of an album.
ALTER TABLE inbox ADD joined_to bigint;

CREATE TABLE bookmarks (
    inbox_id bigint PRIMARY KEY REFERENCES inbox ON DELETE CASCADE,
    tenant_id text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    content bytea NOT NULL
);
CREATE INDEX ON bookmarks (tenant_id, created_at);
