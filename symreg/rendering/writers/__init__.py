"""One writer a format. Each takes a Document and keeps its plain text inert."""
