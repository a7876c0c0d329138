"""What the services share: loading a model, finding its weights, and speaking HTTP."""
