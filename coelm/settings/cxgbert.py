"""The settings of the CxGBERT experiments. Only `BertSettings` is a section of a recipe."""

from dataclasses import dataclass
from typing import Literal

from coelm.errors import SettingsError
from coelm.settings.fields import setting

_LAST_SEED = 2**31


@dataclass(frozen=True)
class DocumentSettings:
    """How the construction documents are made."""

    heldout: float = setting(
        0.02, "SHARE", "The share of the text that is kept out of training, to score the model on.", high=0.5
    )
    seed: int = setting(
        0, "N", "The seed that picks the held-out text and shuffles the random corpus.", high=_LAST_SEED
    )


@dataclass(frozen=True)
class BertSettings:
    """The BERT that is pre-trained, and the text that it reads."""

    corpus: Literal["cxg", "base", "random"] = setting(
        "cxg",
        "",
        "How sentences are grouped into documents: cxg by a construction that they share, base as in their "
        "articles, and random at random.",
    )
    band: str | None = setting(
        None,
        "BAND",
        "Train on the documents of this frequency band. 2-10000 holds the constructions that occur in 2 to 9,999 "
        "sentences.",
        unset="the folder's first band",
    )
    base: str | None = setting(
        None,
        "MODEL",
        "Go on training this BERT, given as a folder or a Hub id. It keeps its own tokenizer and sizes.",
        unset="train a new model",
    )
    tokenizer: str = setting(
        "wordpiece",
        "NAME",
        "wordpiece trains a new cased WordPiece tokenizer. A folder or a Hub id names an existing BERT's tokenizer.",
    )
    vocab_size: int = setting(4096, "N", "The number of tokens in a newly trained tokenizer.", low=300)
    hidden_size: int = setting(128, "N", "The width of the model's hidden states.", low=1, paper=768)
    intermediate_size: int = setting(512, "N", "The width of each layer's feed-forward network.", low=1, paper=3072)
    num_hidden_layers: int = setting(2, "N", "The number of transformer layers.", low=1, paper=12)
    num_attention_heads: int = setting(2, "N", "The number of attention heads in each layer.", low=1, paper=12)
    head_start: bool = setting(
        False,
        "",
        "Start the attention heads off looking at nearby tokens and at copies of a token, which a small model is "
        "otherwise slow to learn. The result is still a stock BERT.",
        paper="off",
    )
    dropout: float = setting(0.0, "P", "The probability of dropout in states and attention.", high=0.9, paper=0.1)
    max_length: int = setting(
        64, "N", "The number of tokens in a training example, both segments together.", low=8, high=512, paper=128
    )
    masked: float = setting(
        0.15, "SHARE", "The share of the tokens that the model must predict.", low=0.01, high=1, paper=0.15
    )
    scored_rows: int = setting(
        4000, "N", "After training, score N examples of the training text and N of the held-out text.", low=1
    )

    def __post_init__(self) -> None:
        if self.hidden_size % self.num_attention_heads:
            raise SettingsError(
                f"hidden_size is {self.hidden_size}. It must be a multiple of the {self.num_attention_heads} heads."
            )
        if self.head_start and (min(self.num_hidden_layers, self.num_attention_heads) < 2 or self.hidden_size < 8):
            raise SettingsError("head_start needs 2 layers, 2 heads and a hidden_size of 8. Or pass --no-head-start.")


@dataclass(frozen=True)
class PairSettings:
    """How the sentence pairs are drawn."""

    negatives: Literal["random", "matched"] = setting(
        "random",
        "",
        "How to pick the pairs that don't share the construction. A matched pair has as many words in common as a "
        "pair that does, so that counting shared words can't solve the task.",
        paper="random",
    )
    split_by: Literal["pair", "construction"] = setting(
        "pair",
        "",
        "With pair, every construction has pairs in train, dev and test. With construction, dev and test hold only "
        "constructions that training never sees.",
        paper="pair",
    )
    seed: int = setting(0, "N", "The seed that draws the pairs.", high=_LAST_SEED)


# The names under which finished runs are kept hash this class's repr. If its name or fields change, users lose them.
@dataclass(frozen=True)
class FittingSettings:
    """How a model, or a probe on top of it, is trained on the task."""

    learning_rate: float = setting(2e-5, "RATE", "The learning rate after warm-up, from which it falls to 0.")
    batch_size: int = setting(32, "N", "The number of examples in each training step.", low=1)
    epochs: int = setting(3, "N", "How many times training goes through the examples.", low=1)
    warmup: float = setting(0.1, "SHARE", "The share of the steps over which the learning rate rises.", high=1)
    bias_correction: bool = setting(
        False,
        "",
        "Use Adam's bias correction. The pair probe's frozen column and biLSTM always do. "
        "BERT's own optimizer leaves it out, which makes the early updates 3 to 6 "
        "times as large.",
    )
    max_length: int = setting(
        128, "N", "Cut each example to this many tokens, or to the model's own limit if that is lower.", low=16
    )


@dataclass(frozen=True)
class RunSettings:
    """How often the experiment is repeated, and on how much of the data."""

    runs: int = setting(5, "N", "How many times to train and score, each time with another seed.", low=1, high=1000)
    seed: int = setting(
        0, "N", "The seed of the first run. It also draws the examples for --limit and --train-limit.", high=_LAST_SEED
    )
    limit: int | None = setting(None, "N", "Score only N examples, drawn at random.", low=1, unset="all")
    train_limit: int | None = setting(None, "N", "Train on only N examples, drawn at random.", low=1, unset="all")

    @property
    def seeds(self) -> range:
        """The seed of each run."""
        return range(self.seed, self.seed + self.runs)

    def rows(self, split: str) -> int | None:
        """Return how many examples of the split "train", "dev" or "test" to use, or None for all of them."""
        return self.train_limit if split == "train" else self.limit
