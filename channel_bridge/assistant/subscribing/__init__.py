"""Asking for reports and alerts in the chat, and changing them. All of it is by rule."""
