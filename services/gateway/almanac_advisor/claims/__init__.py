"""Ideas that teams have announced, and who else is building them."""
