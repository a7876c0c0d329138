"""The advisor engine: routing, tools, replies and memory. It imports no web or model code."""
