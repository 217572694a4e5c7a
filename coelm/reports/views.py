"""Says how each kind of table is shown to a reader. The data formats have all its columns and rows."""

from collections.abc import Mapping
from typing import NamedTuple


class View(NamedTuple):
    cells: Mapping[str, str]
    """The heading and the format of each column that is shown after the labels."""
    reading: str = ""
    """What the table and its chart mean."""
    measure: str = ""
    """What the chart's dots stand for. Without it, there is no chart of dots."""
    plotted: tuple[str, ...] = ()
    """The column that a dot shows, and then those of its interval's ends, if it has one."""
    is_ranked: bool = True
    """Whether only the top rows are shown."""
    section: str = ""
    """The column for each of whose values the top rows are shown."""


VIEWS = {
    "rates": View(
        {"hits": "{hits:,}", "words": "{words:,}", "per million": "{per_million:,.1f}"}
        | {"95% interval": "{low:,.1f} to {high:,.1f}", "works": "{works:,}"},
        "A dot is a group's rate, and its line the 95% interval, from resampling the works. Where the lines of two "
        "groups don't overlap, they differ by more than chance.",
        "hits per million words",
        ("per_million", "low", "high"),
        is_ranked=False,
    ),
    "frequencies": View(
        {"tokens": "{tokens:,}", "share": "{share:.1%}", "documents": "{documents:,}", "DP": "{dispersion:.2f}"},
        "A dot is a filler's number of tokens. DP is 0 if these are spread evenly over the works, and near 1 if they "
        "are all in one.",
        "tokens",
        ("tokens",),
    ),
    "collexemes": View(
        {"together": "{together:,}", "elsewhere": "{word_elsewhere:,}", "expected": "{expected:,.1f}"}
        | {"direction": "{direction}", "log10 p": "{log10_p_adjusted:,.1f}", "G²": "{g2:,.1f}"}
        | {"log odds (95%)": "{log_odds_ratio:.1f} ({log_odds_low:.1f} to {log_odds_high:.1f})"}
        | {"ΔP word": "{delta_p_word:.3f}", "ΔP construction": "{delta_p_construction:.3f}"},
        "The words are ranked by Fisher's exact p, which is corrected for their number: a log10 p below -2 means that "
        "p is under 0.01. A dot is a word's log odds ratio, which is higher the more it is attracted, and its line the "
        "95% interval. ΔP word is how much likelier the word is here than elsewhere, and ΔP construction the converse.",
        "log odds ratio",
        ("log_odds_ratio", "log_odds_low", "log_odds_high"),
        section="construction",
    ),
    "counts": View({"hits": "{hits:,}", "words": "{words:,}", "per million": "{per_million:,.1f}"}, is_ranked=False),
    "works": View(
        {"words": "{words:,}", "hits": "{hits:,}", "types": "{types:,}", "diversity": "{diversity:.3f}"}
        | {"mean log frequency": "{mean_log_frequency:.3f}", "mean association": "{mean_association:.3f}"},
        "Diversity is the chance that two uses are of different constructions. A lower mean frequency means rarer "
        "constructions, and a lower association means less usual verbs in them.",
        is_ranked=False,
    ),
    "keyness": View(
        {
            "per million": "{per_million:,.0f}",
            "elsewhere": "{elsewhere_per_million:,.0f}",
            "log ratio": "{log_ratio:.1f}",
        }
        | {
            "95% interval": "{low:.1f} to {high:.1f}",
            "DP": "{dispersion:.2f}",
            "G²": "{keyness:,.0f}",
            "p": "{p_adjusted:.1g}",
        },
        "A log ratio of 1 means twice as frequent as in the other groups. Its interval and p count works, and p is "
        "corrected for the number of rows. DP is 0 where a construction is spread evenly, and 1 if it is in one place.",
        "log ratio",
        ("log_ratio", "low", "high"),
        section="group",
    ),
    "variants": View(
        {"voice": "{voice}", "tense": "{tense}", "negated": "{negated}", "text": "{text:.60}"}, section="variant"
    ),
    "productivity": View(
        {"hits": "{hits:,}", "types": "{types:,}", "hapaxes": "{hapaxes:,}"}
        | {"types in the sample (95%)": "{types_at_size:,.1f} ({types_low:,.0f} to {types_high:,.0f})"}
        | {"hapaxes in the sample (95%)": "{hapaxes_at_size:,.1f} ({hapaxes_low:,.0f} to {hapaxes_high:,.0f})"},
        "A dot is the number of different words in equally many hits of each group, and its line holds 95% of the "
        "samples, which take whole works. A group with too few hits has none.",
        "types in the sample",
        ("types_at_size", "types_low", "types_high"),
        is_ranked=False,
    ),
    "collocates": View(
        {"together": "{together:,}", "left": "{left:,}", "right": "{right:,}", "in the corpus": "{frequency:,}"}
        | {"logDice": "{log_dice:.1f}", "G²": "{g2:,.1f}"},
        "logDice is at most 14, and each point less means half as close a tie. G² is negative where a word is rarer "
        "here than elsewhere.",
        "logDice",
        ("log_dice",),
    ),
    "sketch": View(
        {
            "together": "{together:,}",
            "all uses": "{uses:,}",
            "logDice": "{log_dice:.1f}",
            "G²": "{g2:,.1f}",
            "example": "{example:.50}",
        },
        "logDice is at most 14, and each point less means half as close a tie between the word and the slot.",
        "logDice",
        ("log_dice",),
    ),
    "portraits": View(
        {"uses": "{uses:,}", "forms": "{forms:.60}", "inflected": "{inflected:.0%}", "passive": "{passive:.0%}"}
        | {"reordered": "{reordered:.0%}", "interrupted": "{interrupted:.0%}", "known as": "{relation} {known_as}"},
        "The shares are of a sample of uses in any order: those whose words are not in their commonest form, that "
        "are passive, that have another order, and that have other words between them.",
    ),
    "misses": View(
        {"near misses": "{near_misses:,}", "coded": "{coded:,}", "real": "{real:,}", "missed": "{missed:,.0f}"}
        | {"95% interval": "{low:,.0f} to {high:,.0f}"},
        "A dot is the estimated number of uses that the pattern misses because of one condition, and its line the 95% "
        "interval. Uses that fail two conditions are not counted.",
        "missed uses",
        ("missed", "low", "high"),
        is_ranked=False,
    ),
}

FIGURES = {
    "pattern": "The pattern is: {pattern}",
    "per_million": "{hits:,} in {words:,} words: {per_million:,.1f} per million",
    "works": "{hits:,} hits in {words:,} words and {works:,} works",
    "frequency": "The word occurs {frequency:,} times in {words:,} words.",
    "window_left": "The window has {window_left} words to the left and {window_right} to the right.",
    "size": "Each sample has {size:,} hits.",
    "types": "{tokens:,} tokens, {types:,} types, {hapaxes:,} hapaxes",
    "total": "{hits:,} hits. The total is {total:,}: {total_counts}.",
    "missed": "The pattern misses about {missed:,.0f} uses (95% interval {missed_low:,.0f} to {missed_high:,.0f}).",
    "recall": "With {hits:,} hits, its recall is at most {recall:.0%} ({recall_low:.0%} to {recall_high:.0%}).",
    "coded": "{coded:,} hits are coded. The {rejected:,} rejected ones are left out, and uncoded ones still count.",
    "precision": "Of the coded hits, {precision:.1%} were kept (95% interval {precision_low:.1%} to "
    "{precision_high:.1%}).",
}
"""The line that is shown for each of a table's overall figures, if it has that one."""
