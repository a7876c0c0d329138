"""Gathers the evidence for a question. Code answers a look-up; the brain, the rest."""
