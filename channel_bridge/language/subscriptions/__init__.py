"""How people ask for reports and alerts, and for changes to them."""
