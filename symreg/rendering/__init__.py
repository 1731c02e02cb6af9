"""Results as terminal text, Markdown, LaTeX, HTML, JSON, PDF and Word."""
