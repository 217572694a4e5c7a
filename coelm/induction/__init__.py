"""Finds the constructions in corpora (CoELM, §2 and Appendix D).

`pipeline` runs the whole induction. `domain` takes one corpus through these stages:

1. `slots` numbers the words and tags of the text, which `store` keeps on disk.
2. `extraction` grows candidate patterns, guided by an `estimator` or a `neural_estimator`.
3. `learner` drops weak candidates (`cues`, `layers`, `pruning`) and chooses among the rest (`objective`, `annealing`).

`synthesis` then joins the domains' choices into one inventory. With the setting `trees`, the package `trees` does the
work in place of all these.
"""
