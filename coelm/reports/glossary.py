"""What each tag, relation and sign of a pattern means, for readers who know none of them."""

_PARTS_OF_SPEECH = """
ADJ an adjective, such as "green"
ADP a preposition, such as "in"
ADV an adverb, such as "slowly"
AUX a helping verb, such as "is", "has" or "will"
CCONJ a word that joins equals, such as "and"
DET a determiner, such as "the" or "some"
INTJ an interjection, such as "oh"
NOUN a noun, such as "dog"
NUM a number
PART a particle, such as "not", "'s" or the "to" before a verb
PRON a pronoun, such as "she" or "something"
PROPN a name, such as "Alice"
PUNCT a punctuation mark
SCONJ a word that brings in a clause, such as "because"
SYM a symbol, such as "%"
VERB a main verb in any form
X a word that fits no other class
"""
_FINE_TAGS = """
ADD an address on the internet
AFX a prefix that stands apart, such as "mid"
CC a word that joins equals, such as "and"
CD a number
DT a determiner, such as "the" or "this"
EX the "there" of "there is"
FW a foreign word
GW a piece of a word that was split by mistake
HYPH a hyphen
IN a preposition, or a word such as "because"
JJ a plain adjective, such as "big"
JJR a comparative adjective, such as "bigger"
JJS a superlative adjective, such as "biggest"
LS the number or letter of an item in a list
MD a modal verb, such as "can" or "should"
NFP an ornament or an emoticon
NN a singular noun, such as "dog"
NNP a singular name, such as "Alice"
NNPS a plural name, such as "Alps"
NNS a plural noun, such as "dogs"
PDT a word before a determiner, such as "all" in "all the"
POS the possessive ending "'s"
PRP a personal pronoun, such as "she" or "them"
PRP$ a possessive, such as "her" or "their"
RB a plain adverb, such as "soon"
RBR a comparative adverb, such as "sooner"
RBS a superlative adverb, such as "most"
RP the particle of a verb, such as "up" in "give up"
TO the "to" before a verb
UH an interjection, such as "oh"
VB a verb in its base form, such as "take"
VBD a verb in the past tense, such as "took"
VBG a verb in -ing, such as "taking"
VBN a past participle, such as "taken"
VBP a verb in the present tense, such as "take" in "they take"
VBZ a verb in -s, such as "takes"
WDT "which" or "what" before a noun, or a relative "that"
WP "who" or "what"
WP$ "whose"
WRB "when", "where", "why" or "how"
XX a word that can't be made out
-LRB- an opening bracket
-RRB- a closing bracket
"""
_PHRASES = """
NP a whole noun phrase, such as "the old dog"
PP a whole phrase with its preposition, such as "in the garden"
CLAUSE a whole clause, such as "that she left"
SUBJ the whole subject
OBJ the whole object
IOBJ the whole indirect object, such as "her aunt" in "give her aunt a pie"
REST the following words, up to the next punctuation mark
"""
_RELATIONS = """
acl a clause that describes a noun
advcl a clause that says when, why or on what condition
advmod an adverb that modifies a word
amod an adjective that modifies a noun
appos a second name for the same thing
aux a helping verb
case a noun's preposition
cc a word such as "and"
ccomp a clause that is the object, with a subject of its own
compound a part of a compound, or a verb's particle
conj a later member of a list
cop the "be" that links a subject to a description
csubj a clause that is the subject
det a noun's determiner
discourse a word such as "well" or "oh"
expl an empty "it" or "there"
fixed a later word of a fixed phrase
iobj the indirect object
mark the word that brings in a clause, such as "if" or "to"
nmod a noun phrase that modifies a noun
nsubj the subject
nummod a number that counts a noun
obj the object
obl a noun phrase that modifies a verb, mostly with a preposition
parataxis a clause that is set beside another
punct a punctuation mark
root the main word of the sentence
vocative the person spoken to
xcomp a verb or description whose subject is understood
"""
SIGNS = {
    "{take}": 'any form of the word: "take", "takes", "took" and so on',
    "*": "any word",
    "a|an": "one of these",
    "ADJ?": "this may be left out",
    "ADJ+ or ADJ{0,3}": "this once or more; this up to three times",
    "...": "a gap of some words",
    "(let alone)": "these words as a group",
    "@motion": "any word of the list with this name, or after NP or OBJ, a phrase with such a word as its head",
    "verb:VERB": "a slot with a name, which is often its role",
    "_before:ADP": "a word that must be there, but is no part of the construction",
    "=noun": 'the same word as in the slot named "noun"',
    '[upos="VERB" & lemma!="be"]': "a word that meets conditions: = is, != is not, & and, | or, ! not. "
    "upos and xpos are its tags, lemma its dictionary form, and deprel its relation",
    "a -obj-> b": "b depends on a by this relation. With ! before the arrow no word does, and with ? one may",
    "a << b": "a comes before b",
    "<s> and </s>": "the start and the end of the sentence",
}


def _terms(lines: str) -> dict[str, str]:
    return dict(line.split(" ", 1) for line in lines.strip().splitlines())


TERMS = {
    "Parts of speech": _terms(_PARTS_OF_SPEECH),
    "Finer tags": _terms(_FINE_TAGS),
    "Phrases": _terms(_PHRASES),
    "Relations": _terms(_RELATIONS),
}
"""The meaning of each term, under a heading for each sort."""
