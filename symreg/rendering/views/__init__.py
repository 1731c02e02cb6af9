"""One view a kind of result. Each builds a Document, and knows nothing of formats."""
