"""The demo's made-up company on TOTVS Protheus."""
