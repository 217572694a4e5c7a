"""Words, tags, patterns and inventories, and the matcher that joins them."""
