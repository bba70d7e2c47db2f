"""Whether a conversation can still be written to."""

from collections.abc import Mapping
from datetime import timedelta

Windows = Mapping[str, timedelta]
"""By channel: how long after a sender's last message it takes replies. Others always do."""

IS_WINDOW_OPEN = """conversations.left_with IS NULL AND NOT EXISTS (
    SELECT FROM unnest(%(window_channels)s::text[], %(window_lengths)s::interval[])
        AS reply_window(channel, length)
    WHERE reply_window.channel = conversations.channel AND NOT EXISTS (
        SELECT FROM inbox AS said WHERE said.conversation_id = conversations.id
            AND said.received_at > now() - reply_window.length)
)"""
"""For a statement that reads `conversations`, and has `window_params` among its parameters."""


def window_params(windows: Windows) -> dict[str, object]:
    return {"window_channels": list(windows), "window_lengths": list(windows.values())}
