"""Reads a project's README: its front matter, its prose and its app file."""
