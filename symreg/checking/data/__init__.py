"""The data of an exercise, found on the page."""
