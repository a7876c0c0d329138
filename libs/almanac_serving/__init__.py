"""What every service shares: its app, client, settings, model lifecycle and weights."""
