"""Tool calls as text: how each model writes them, how to read them, how to force one."""
