"""Measures accuracy on labelled cases."""
