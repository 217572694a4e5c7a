"""Induces constructions with lemmas, gaps and phrase slots from dependency trees.

`pipeline` runs these stages:

1. `text` holds the parsed corpus, and `word_classes` clusters its words.
2. `catenae` finds the sets of words that recur, and `shapes` keeps those that could be constructions.
3. `evidence` weighs each by its `measures`, and `spelling` writes the strong ones as patterns, which are `candidates`.
4. `frames` adds the argument structures.
5. `selection` chooses among all of them, and `describing` counts the chosen ones.
"""
