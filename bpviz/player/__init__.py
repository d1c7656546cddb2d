"""Steps made ready for a browser to draw. Serves the page and the exports."""
