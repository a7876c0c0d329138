"""Judges' sheets: evidence to look at, and never an accusation or a rank."""
