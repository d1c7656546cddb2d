"""Every guess about a file. Each ends as a value in its `Description`, and the user's choice wins.

`layout` and `header` find the rows, `formats` the columns' types, `totals` the rows that sum up
others, `across` a series that is laid out as a grid, and `target` and `roles` what a column is for.
"""
