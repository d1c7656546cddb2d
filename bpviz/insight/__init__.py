"""What a run shows when it is looked at as a whole: the numbers behind the Train page."""
