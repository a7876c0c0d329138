"""From a message to a tool and its arguments."""
