"""The settings of induction. `docs/papers.md` says which are the paper's and which are our additions."""

from dataclasses import dataclass
from typing import Literal

from coelm.errors import SettingsError
from coelm.settings.fields import setting

READ_BY_TREES = ("trees", "tagger", "size", "price", "min_frequency", "min_domains", "max_slots")
"""The settings that induction from trees reads. All others are for the paper's method."""

LANGUAGES = ("en", "de", "fr", "es", "pt")
"""The languages that have a built-in parser, and an inventory that was induced with it."""


@dataclass(frozen=True)
class InductionSettings:
    """How constructions are found: in trees, or by the paper's method. There, patterns grow one slot at a time, weak
    ones are pruned, a search picks those that best cover each domain's text, and the domains' picks are joined."""

    tagger: str = setting(
        "builtin",
        "NAME",
        "The part-of-speech tagger: builtin, a file from coelm train-tagger, or a spaCy pipeline. "
        "If you repeat the flag, the taggers vote.",
    )
    size: int | None = setting(
        None,
        "N",
        "Aim at an inventory of this many constructions. A small corpus may give fewer.",
        low=1,
        unset="as many as --price allows",
    )
    estimator: Literal["neural", "counts", "delta-p"] = setting(
        "neural",
        "",
        "How to judge which slots are likely to follow the start of a pattern. neural trains a small GPT-2, as the "
        "paper does. counts uses the association measure ΔP and takes seconds. delta-p is like counts, but looks "
        "back only one slot.",
    )
    estimator_size: Literal["auto", "tiny", "small", "base"] = setting(
        "auto",
        "",
        "The size of the neural estimator. auto is a narrow network of 2 layers that widens with the corpus. "
        "tiny, small and base have 4, 6 and 12 layers of width 768.",
        paper="small",
    )
    estimator_epochs: float | None = setting(
        None,
        "EPOCHS",
        "How many times the neural estimator reads its training text.",
        low=0.01,
        unset="from 12 for a small corpus to 1 for a large one",
    )
    min_slots: int = setting(3, "N", "The fewest words or tags in a construction.", low=3, high=16, paper=3)
    max_slots: int = setting(7, "N", "The most words or tags in a construction.", low=3, high=16, paper=7)
    top_k: int = setting(
        20,
        "N",
        "From its third slot on, a pattern may grow only by one of the N words or tags that the estimator finds "
        "likeliest to come next, unless --certainty allows another. Higher gives more candidates.",
        low=1,
        paper=20,
    )
    top_p: float = setting(
        0.9,
        "SHARE",
        "Of the --top-k likeliest next slots, keep only the best, until they hold this share of those slots' "
        "probability. Higher gives more candidates.",
        low=0.01,
        high=1,
        paper=0.6,
    )
    nucleus_by_level: bool = setting(
        True,
        "",
        "Apply --top-k and --top-p to words and to tags separately. Otherwise tags, which are far more frequent, "
        "crowd the words out.",
        paper="off",
    )
    certainty: float = setting(
        0.6,
        "SHARE",
        "If a slot follows the start of a pattern in at least this share of its uses, the pattern may grow by it "
        "even where the neural estimator finds it unlikely. This saves rare fixed phrases. Above 1 turns it off.",
        paper="off",
    )
    xpos: str = setting(
        "VBG VBN MD PRP$ JJR JJS RBR RBS",
        "TAGS",
        "The fine-grained tags (XPOS) that a pattern may use, with spaces between them, or all. Words and "
        "universal tags such as NOUN are always allowed.",
        paper="all",
    )
    min_frequency: int | None = setting(
        None,
        "N",
        "How often a candidate must occur in the 30% of a domain from which candidates are taken.",
        low=1,
        paper=200,
        unset="3 or more, growing with the corpus",
    )
    horizontal: float = setting(
        0.7,
        "SHARE",
        'Drop a candidate if at least this share of its uses lie inside one longer candidate, as "the other hand" '
        'lies in "on the other hand". Lower drops more, and above 1 drops none.',
    )
    vertical: float = setting(
        0.8,
        "SHARE",
        'Drop a candidate if one more specific candidate has at least this share of its uses, as "in spite of" '
        'may have of "in spite ADP". Of two constructions that share this much of their uses, only one is kept. '
        "Lower drops more, and above 1 drops none.",
        paper=0.3,
    )
    significance: float = setting(
        4.0,
        "Z",
        "Drop a candidate unless it is this many standard deviations more frequent than if its two parts met by "
        "chance, wherever it is cut in two. Higher drops more, and 0 drops none.",
        paper=0,
    )
    closure: float = setting(
        0.05,
        "SHARE",
        "Drop a candidate unless punctuation or a sentence's end follows at least this share of its uses, which "
        "shows that it is a complete phrase. A pattern of tags alone needs twice the share, and one that ends in a "
        'function word 8 times. Most set phrases, and frames such as "in the NOUN of", are exempt. Higher drops '
        "more, and 0 drops none.",
        high=1,
        paper=0,
    )
    layers: bool = setting(
        True,
        "",
        "Choose idioms, frames, long patterns and short patterns in separate searches. Otherwise short general "
        "patterns cover the text and leave no room for the rest.",
        paper="off",
    )
    wide_learner: bool = setting(
        True,
        "",
        "Choose among the candidates by how they cover 40% of each domain's text. Otherwise only 10% is used.",
        paper="off",
    )
    price: float = setting(
        1.0, "COST", "How much text a construction must cover to be kept. Higher gives fewer constructions."
    )
    complexity_weight: float = setting(
        0.5,
        "WEIGHT",
        "How much the --price rises for a construction whose slots take many different words (Eq. 3 of the "
        "paper). Higher favours fixed words.",
    )
    contrast_weight: float = setting(
        0.25,
        "WEIGHT",
        "How much the --price rises for a construction that behaves unlike those with similar slots (Eq. 5 of the "
        "paper). 0 ignores that.",
    )
    overlap_weight: float = setting(
        0.5,
        "WEIGHT",
        "The penalty for covering a word with several constructions, relative to the reward for covering it at all "
        "(Eq. 4 of the paper). Higher gives less overlap.",
        paper=0.5,
    )
    sweeps: int = setting(
        30,
        "N",
        "How many times the search for the best inventory (simulated annealing) tries to add or remove each "
        "candidate. 0 skips the search, and keeps every candidate that pruning left.",
    )
    novelty: float = setting(
        0.15,
        "SHARE",
        "At the end, drop a pattern if longer or commoner ones cover nearly the same text. It must be the first to "
        "cover this share of its words, or a third of that if it is of the shortest length. Set phrases and frames "
        "are exempt, and so is everything under --no-layers. Higher drops more, and 0 drops none.",
        high=1,
        paper=0,
    )
    min_domains: int = setting(
        2,
        "N",
        "Keep a construction only if it was found in this many of the corpora, or in all of them if there are fewer. "
        "Where that takes several corpora, patterns that are mostly proper names are dropped too.",
        low=1,
        paper=2,
    )

    trees: bool = setting(
        True,
        "",
        "Find idioms, verbs with their frames, and schemas in dependency trees, with lemmas, gaps and phrase slots. "
        "This reads only --tagger, --size, --price, --max-slots, --min-domains and --min-frequency (5 unless it is "
        "set). Any other of these settings selects the paper's method, which finds unbroken runs of words and tags.",
        paper="off",
    )

    def __post_init__(self) -> None:
        if self.min_slots > self.max_slots:
            raise SettingsError(f"min_slots is {self.min_slots}. It can't be above max_slots, {self.max_slots}.")
