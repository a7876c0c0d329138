"""What runs the model. Each module imports its own heavy library."""
