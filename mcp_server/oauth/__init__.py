"""The OAuth 2.1 authorization server: its endpoints and pages."""
