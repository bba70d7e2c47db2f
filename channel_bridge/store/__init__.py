"""The bridge's tables: conversations, inbox and outbox."""
