"""Draws a field's map and names its clusters."""
