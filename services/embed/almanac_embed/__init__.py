"""Text embeddings: runtimes and the service."""
