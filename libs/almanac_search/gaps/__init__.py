"""Gaps: sensible ideas that belong to a field and that none of its pages covers."""
