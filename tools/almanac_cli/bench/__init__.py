"""`almanac bench`: each figure beside its baseline, in one run and on the same models."""
