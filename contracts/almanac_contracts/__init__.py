"""The types, errors and Protocols that every part of the Almanac shares."""
