"""What Mothback says: what code writes from a card, and the brain's sentences, each checked."""
