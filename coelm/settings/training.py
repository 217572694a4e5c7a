"""The settings for annotating a corpus, training a language model on it, and comparing ways to train."""

from dataclasses import dataclass
from typing import Literal

from coelm.errors import SettingsError
from coelm.settings.fields import setting


@dataclass(frozen=True)
class AnnotationSettings:
    """How a corpus is turned into training data."""

    tokenizer: str = setting(
        "byte-level",
        "NAME",
        "byte-level or sentencepiece trains a new BPE tokenizer of that style. A folder or a Hub id names an "
        "existing tokenizer.",
    )
    vocab_size: int = setting(
        4096,
        "N",
        "The number of tokens in a newly trained tokenizer. A token for each construction is added to these.",
        low=300,
        paper=50257,
    )
    heldout: float = setting(
        0.05, "SHARE", "The share of the text that is kept out of training, to score the model on.", low=1e-9, high=0.5
    )
    deduplicate: Literal["none", "exact", "near"] = setting(
        "none",
        "",
        "Which repeated documents to drop: none, exact copies, or also near copies that are about 80% the same.",
        paper="near",
    )


@dataclass(frozen=True)
class ModelSettings:
    """The language model, which is a Llama unless --base names another."""

    base: str | None = setting(
        None,
        "MODEL",
        "Go on training this model, given as a folder or a Hub id. It keeps its own architecture and sizes.",
        unset="train a new model",
    )
    hidden_size: int = setting(128, "N", "The width of the model's hidden states.", low=2, paper=1024)
    intermediate_size: int = setting(384, "N", "The width of each layer's feed-forward network.", low=1, paper=4096)
    num_hidden_layers: int = setting(4, "N", "The number of transformer layers.", low=1, paper=24)
    num_attention_heads: int = setting(4, "N", "The number of attention heads in each layer.", low=1, paper=16)
    num_key_value_heads: int = setting(
        4,
        "N",
        "The number of key and value heads, which the attention heads share (grouped-query attention).",
        low=1,
        paper=4,
    )
    tie_word_embeddings: bool = setting(True, "", "Use one matrix for input and output embeddings.", paper="off")
    rope_factor: float = setting(
        1.0,
        "FACTOR",
        "Divide positions by this factor in the rotary embeddings (linear scaling). 1 leaves them as they are.",
        low=1,
        paper=4,
    )
    zero_projections: bool = setting(
        False,
        "",
        "Start each layer's two output projections at zero, so that at first the layer changes nothing.",
        paper="off",
    )
    plain_softmax: bool = setting(
        False,
        "",
        "If the run has no markers, leave their logits out of the loss, which is faster. Their output embeddings are "
        "then never trained.",
        paper="off",
    )
    pair_memory: int = setting(
        0,
        "N",
        "Add a table of N embeddings, in which each token is looked up by a hash of itself and the token before "
        "it. The result is added to the token's own embedding. 0 adds no table.",
        paper=0,
    )
    pair_gate: bool = setting(
        False,
        "",
        "Add the embeddings of --pair-memory before the last layer, with a learned weight, and not to the input.",
        paper="off",
    )
    attention: Literal["auto", "sdpa", "flash_attention_2", "eager"] = setting(
        "auto",
        "",
        "The implementation of attention. auto takes flash_attention_2 where it can run, and otherwise sdpa.",
    )

    def __post_init__(self) -> None:
        if self.base and self.pair_memory:
            raise SettingsError("A base model keeps its architecture, so it gets no pair_memory. Leave one out.")
        if self.hidden_size % (2 * self.num_attention_heads) or self.num_attention_heads % self.num_key_value_heads:
            raise SettingsError(
                "hidden_size must be an even multiple of num_attention_heads, and that a multiple of "
                f"num_key_value_heads. They are {self.hidden_size}, {self.num_attention_heads} and "
                f"{self.num_key_value_heads}."
            )


@dataclass(frozen=True)
class DataSettings:
    """How the annotated text is cut into training sequences."""

    block_size: int = setting(256, "N", "The number of tokens in each training sequence.", low=2, paper=2048)
    weights: list[float] | None = setting(
        None,
        "W,W",
        "How often to draw from each corpus, in the order in which they were named. With 3,1 the first gives three "
        "times as many sequences as the second.",
        unset="in proportion to their sizes",
    )
    max_tokens: int | None = setting(
        None,
        "N",
        "Stop after this many tokens. Of this flag, --max-words, --num-train-epochs and --max-steps, any that you pass "
        "replaces the recipe's limits. --max-steps overrides the others, of which the first to be reached counts.",
        low=1,
        unset="no limit",
    )
    max_words: int | None = setting(None, "N", "Stop after about this many words.", low=1, unset="no limit")
    milestones: list[float] | None = setting(
        None, "M,M", "Also save a checkpoint after each of these numbers of million words.", unset="none"
    )
    final_tokens: int = setting(
        2_000_000, "N", "At most about so many held-out tokens of each corpus give the final score.", low=1
    )
    prefer: Literal["none", "constructions", "words"] = setting(
        "none",
        "",
        "Draw more often the passages that hold rare constructions, or rare words. Each sequence is then the best of "
        "--candidates.",
        paper="none",
    )
    candidates: int = setting(8, "N", "With --prefer, the number of passages that compete for each sequence.", low=1)


@dataclass(frozen=True)
class CurriculumSettings:
    """When the model sees markers. A marker is a construction's token, put before a use of that construction.
    There are none before step t_w. From t_w to t_s, each probability below moves from its start to its end."""

    t_w: float = setting(
        0.008,
        "STEP",
        "The step at which construction markers begin to appear. A number below 1 is a share of the run.",
        paper=2000,
    )
    t_s: float = setting(
        0.32,
        "STEP",
        "The step at which the probability of a marker has reached --p-s-end, where it then stays. A number below "
        "1 is a share of the run.",
        paper=80000,
    )
    p_s_start: float = setting(
        1.0,
        "P",
        "The probability of inserting a marker where a construction begins, when markers first appear (step "
        "--t-w). If this and --p-s-end are 0, the model trains without markers.",
        high=1,
        paper=1,
    )
    p_s_end: float = setting(
        0.0,
        "P",
        "The probability of inserting a marker where a construction begins, from step --t-s to the end of "
        "training. Above 0, markers never vanish, so you can steer the finished model with them.",
        high=1,
        paper=0,
    )
    p_a_start: float = setting(
        1.0,
        "P",
        "Which constructions get markers at step --t-w. The probability of a marker is multiplied by P for a "
        "construction of tags alone, and by 1 - P for one with a fixed word.",
        high=1,
        paper=1,
    )
    p_a_end: float = setting(
        0.0,
        "P",
        "Which constructions get markers from step --t-s on. The probability of a marker is multiplied by P for a "
        "construction of tags alone, and by 1 - P for one with a fixed word.",
        high=1,
        paper=0,
    )
    shuffle_markers: bool = setting(
        False,
        "",
        "As a control, shuffle the markers within each sequence, so that they no longer name what follows them.",
        paper="off",
    )
    scatter_markers: bool = setting(
        False, "", "As a control, put each sequence's markers in random places.", paper="off"
    )
    marked: str | None = setting(
        None,
        "INVENTORY",
        "Mark only the constructions of this inventory, a part of the annotated one. With --prefer, only these count.",
        unset="all",
    )
    marker_share: float = setting(
        0.0,
        "SHARE",
        "Make markers this share of the tokens for as long as their probability is above 0. All kinds of construction "
        "then get them alike, also inside each other. With 0, the probabilities above decide.",
        high=0.5,
        paper=0,
    )

    def __post_init__(self) -> None:
        # A step and a share can be compared only when the run's length is known, which `Curriculum` checks.
        same_unit = (self.t_w < 1) == (self.t_s < 1)
        if same_unit and self.t_w > self.t_s:
            raise SettingsError(f"t_w is {self.t_w}. It can't come after t_s, {self.t_s}.")

    def chances(self, p_s: float, p_a: float) -> list[float]:
        """Return the chance of a marker at these probabilities, for a schematic construction and for any other."""
        return [p_s, p_s] if self.marker_share else [p_s * p_a, p_s * (1 - p_a)]

    @property
    def has_markers(self) -> bool:
        """Whether a marker can appear at any step."""
        return bool(self.p_s_start or self.p_s_end)


@dataclass(frozen=True)
class AblationSettings:
    """How the arms are compared. An arm is one way to train, such as with markers or without."""

    seeds: int = setting(
        3,
        "N",
        "How many times to train each arm, each time with another seed. A confidence interval needs at least 2.",
        low=1,
        high=100,
    )
    learning_rates: list[float] | None = setting(
        None,
        "R,R",
        "Train the baseline at each of these learning rates first, and use the best for all arms. If you pass "
        "only --learning-rate, none are tried.",
        unset="keep the recipe's rate",
    )
    shares: list[float] | None = setting(
        None,
        "S,S",
        "An arm that beats the baseline is trained again on these shares of the tokens, to find how few it needs.",
        unset="0.75,0.5,0.25",
    )
    same_softmax: bool = setting(
        False, "", "Keep the markers' logits in the loss of the arms that have no markers, too."
    )
    scored_tokens: int = setting(
        100_000,
        "N",
        "About how many held-out tokens give each run's score. As many others choose the learning rate.",
        low=1,
    )

    def __post_init__(self) -> None:
        for name in ("learning_rates", "shares"):
            values = getattr(self, name)
            if not all(0 < value < 1 for value in values or ()):
                raise SettingsError(f"{name} is {values}. Each must lie between 0 and 1.")


@dataclass(frozen=True)
class WriterSettings:
    """How a model learns to write a construction on request."""

    base: str = setting("HuggingFaceTB/SmolLM2-135M", "MODEL", "The model to adapt, given as a folder or a Hub id.")
    sentences: int = setting(
        90, "N", "The number of training sentences for each construction. Where there are fewer, they repeat.", low=1
    )
    idioms: int = setting(
        2500, "N", "The number of training sentences for all idioms together. Idioms are spelt out, and get no token."
    )
    longest: int = setting(14, "N", "The most words that a training sentence may have.", low=3)
    rank: int = setting(8, "N", "The rank of the adapter (LoRA).", low=1)
