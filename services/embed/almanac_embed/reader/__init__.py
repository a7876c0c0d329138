"""The reader: a cross-encoder that says whether a page does what an idea describes."""
