"""A Trace told as a sequence of equations."""
