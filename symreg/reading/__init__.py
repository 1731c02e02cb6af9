"""Files to lines, tables and expression trees. Nothing here knows any statistics."""
