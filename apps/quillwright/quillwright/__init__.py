"""Quillwright turns a job's photos and voice note into an Estimate."""
