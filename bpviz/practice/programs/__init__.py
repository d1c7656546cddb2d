"""Checking the gradients of a student's own program. Start with `checking.py`."""
