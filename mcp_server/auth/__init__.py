"""Who is calling: credentials, people, accounts and OAuth tokens."""
