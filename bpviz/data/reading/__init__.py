"""From a user's file to a data set: bytes → `Grid` of cells → `Table` of columns → `Dataset`.

`guess` looks at the cells and the user's choices, and writes a `Description`. The modules here
read what a description says, and stop with the cell where the file does not fit it.
"""
