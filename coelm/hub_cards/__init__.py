"""Cards for the Hub, from plain data and templates."""
