"""What the names in a statement stand for."""
