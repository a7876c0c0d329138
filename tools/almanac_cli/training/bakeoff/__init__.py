"""Compares brains, and the classifier, on messages and cards that none was trained on."""
