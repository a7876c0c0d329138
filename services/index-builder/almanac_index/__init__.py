"""Fields: reading projects in, storing them, and judging ideas against them."""
