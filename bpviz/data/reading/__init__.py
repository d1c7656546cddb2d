"""From a user's file to a data set: bytes → `Grid` of cells → `Table` of columns → `Dataset`."""
