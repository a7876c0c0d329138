"""Fits the weights that ship with the verdict."""
