"""All the work of one browser tab, as plain data. Pages show it and ask to change it."""
