"""Builds a Space's folder and pushes it to the Hub."""
