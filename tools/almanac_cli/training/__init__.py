"""What the brain is taught and tested on, built from the advisor's own prompts and tools."""
