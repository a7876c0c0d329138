"""A build plan for one idea, and its Markdown."""
