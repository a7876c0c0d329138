"""Where conversations are kept: SQLite on one machine, Redis for several gateways."""
