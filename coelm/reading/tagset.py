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

FEATURES = {
    "Abbr": "Yes",
    "AdpType": "Prep Post Circ",
    "Animacy": "Anim Inan Hum Nhum",
    "Aspect": "Imp Perf Prog Hab Iter Prosp",
    "Case": "Nom Acc Dat Gen Voc Loc Ins Abl Abs Erg Com Par Ess Ill Ine Ela Ade All Tra",
    "Clusivity": "In Ex",
    "Definite": "Def Ind Spec Cons Com",
    "Degree": "Pos Cmp Sup Abs Equ",
    "Deixis": "Prox Med Remt",
    "Evident": "Fh Nfh",
    "ExtPos": "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PRON PROPN SCONJ",
    "Foreign": "Yes",
    "Gender": "Masc Fem Neut Com",
    "Mood": "Ind Sub Imp Cnd Pot Opt Jus",
    "NounClass": "Bantu1 Bantu2",
    "Number": "Sing Plur Dual Ptan Coll",
    "NumForm": "Word Digit Roman Combi",
    "NumType": "Card Ord Mult Frac Dist Range Sets",
    "Person": "0 1 2 3 4",
    "Polarity": "Pos Neg",
    "Polite": "Infm Form Elev Humb",
    "Poss": "Yes",
    "PrepCase": "Npr Pre",
    "PronType": "Prs Art Dem Int Rel Ind Neg Tot Rcp Exc Emp",
    "Reflex": "Yes",
    "Style": "Arch Coll Expr Form Slng Vrnc",
    "Tense": "Pres Past Fut Imp Pqp",
    "Typo": "Yes",
    "VerbForm": "Fin Inf Part Ger Conv Sup Vnoun Gdv",
    "Voice": "Act Pass Mid Cau Rcp",
}
"""The morphological features of Universal Dependencies, each with its usual values."""
