"""A Trace explained as a sequence of equations."""
