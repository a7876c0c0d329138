"""What Mothback says: a lead from templates, then the brain's sentences, each checked."""
