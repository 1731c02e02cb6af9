"""True values, the author's values, and the arithmetic between them."""
