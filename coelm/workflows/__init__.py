"""Several stages in a row, each of which goes on where it stopped."""
