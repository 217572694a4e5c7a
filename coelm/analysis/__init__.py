"""Answers what a linguist asks of a corpus, with concordances, association measures and an inventory's quality."""
