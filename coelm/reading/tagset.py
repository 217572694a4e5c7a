"""The tags that a pattern can name without declaring them."""

UPOS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
"""The universal part-of-speech tags of Universal Dependencies."""

PENN = frozenset(
    "ADD AFX CC CD DT EX FW GW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP TO "
    "UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX -LRB- -RRB-".split()
)
"""The XPOS tags of English: those of the Penn Treebank, with the additions of the English Web Treebank."""

RELATIONS = frozenset(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl fixed "
    "flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative "
    "xcomp".split()
)
"""The universal relations of Universal Dependencies. A treebank may add subtypes, as in `obl:agent`."""
