"""The data dictionary of TOTVS Protheus, a wiki and code examples, for coding agents."""
