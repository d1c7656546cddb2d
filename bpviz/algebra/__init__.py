"""Expression trees, and the quantities that they name. Update rules are written in them."""
