"""The Almanac as a Hugging Face Space: one process, with a GPU lent for each call."""
