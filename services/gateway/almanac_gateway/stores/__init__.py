"""Where conversations and records are kept: SQLite on one machine, Redis for several gateways."""
