"""What a linguist asks of a corpus: concordances, association measures and the quality of an inventory."""
