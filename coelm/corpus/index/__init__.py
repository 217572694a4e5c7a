"""Stores a corpus with its word table, so that it is parsed only once, and finds patterns in it quickly.

An index is a row of shards, each with whole documents. Within a shard, a word is the number of its *type*: a form with
a lemma and tags. The *postings* list the places of each type, so a search can start from a pattern's rarest slot.
"""
