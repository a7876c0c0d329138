"""Speech to text: audio decoding, runtimes and the service."""
