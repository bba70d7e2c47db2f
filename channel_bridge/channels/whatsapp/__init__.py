"""The WhatsApp Cloud API: its webhooks, its messages and its errors."""
