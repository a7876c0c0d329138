"""Text to speech: phonemes, voices, encoding and the service."""
