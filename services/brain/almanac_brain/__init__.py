"""The language model: its runtimes, its tool-call parser and its service."""
