"""OpenAI's chat API, as the service speaks it and as our clients hear it."""
