"""Every setting, with its default and its help. A recipe has a section for each class."""

import math
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from coelm.errors import SettingsError


def setting(default: Any, help: str, low: float = 0, high: float = math.inf) -> Any:
    return field(default=default, metadata={"help": help, "low": low, "high": high})


@dataclass(frozen=True)
class Section:
    """Checks that numbers are in range."""

    def __post_init__(self) -> None:
        for spec in fields(self):
            value, low, high = getattr(self, spec.name), spec.metadata["low"], spec.metadata["high"]
            if isinstance(value, int | float) and not (low <= value <= high and math.isfinite(value)):
                allowed = f"at least {low}" if high == math.inf else f"between {low} and {high}"
                raise SettingsError(f"{spec.name} is {value}. It must be {allowed}.")


@dataclass(frozen=True)
class InductionSettings(Section):
    tagger: str = setting("builtin", "builtin, a tagger file or a spaCy pipeline; several vote")
    size: int | None = setting(None, "aim at about this many constructions", 1)
    estimator: Literal["neural", "counts", "delta-p"] = setting(
        "neural", "the paper's GPT-2; ΔP after the whole prefix, in seconds; or ΔP after its last slot (Eq. 1)"
    )
    estimator_size: Literal["auto", "tiny", "small", "base"] = setting(
        "auto", "auto follows the corpus; the others are Appendix H's (paper: small)"
    )
    estimator_epochs: float | None = setting(None, "passes over the background part; unset, fewer as it grows", 0.01)
    min_slots: int = setting(3, "fewest slots in a construction (paper: 3)", 3, 16)
    max_slots: int = setting(7, "most slots in a construction (paper: 7)", 3, 16)
    top_k: int = setting(20, "slots that the nucleus is drawn from (paper: 20)", 1)
    top_p: float = setting(0.9, "their share that makes the nucleus (paper: 0.6)", 0.01, 1)
    nucleus_by_level: bool = setting(True, "a nucleus each for words and tags, so tags can't crowd words out")
    certainty: float = setting(
        0.6, "a slot that follows its prefix this often needs no network's consent (paper: never)"
    )
    xpos: str = setting("VBG VBN MD PRP$ JJR JJS RBR RBS", "the XPOS tags that may be slots, or all (paper: all)")
    min_frequency: int | None = setting(None, "in the candidate part; unset, it follows its size (paper: 200)", 1)
    horizontal: float = setting(0.7, "drop a candidate if one longer holds this share of it; above 1, never")
    vertical: float = setting(0.8, "drop a candidate if one more specific holds this share of it (paper: 0.3)")
    significance: float = setting(4.0, "standard deviations above chance at a candidate's weakest joint (paper: 0)")
    closure: float = setting(0.05, "share of its uses that must end at punctuation, frames excepted (paper: 0)", 0, 1)
    layers: bool = setting(True, "choose set phrases, long and short constructions apart (paper: no)")
    wide_learner: bool = setting(True, "anneal on the candidate part too, not the learner part alone (paper: no)")
    price: float = setting(1.0, "of keeping a construction, against a scale set by the text; lower keeps more")
    complexity_weight: float = setting(0.5, "how far Eq. 3 moves a construction's price")
    contrast_weight: float = setting(0.25, "how far Eq. 5 moves a construction's price")
    overlap_weight: float = setting(0.5, "of overlap against coverage in Eq. 4 (paper: 0.5)")
    sweeps: int = setting(30, "annealing moves for each candidate; 0 keeps every candidate")
    novelty: float = setting(
        0.15, "share of a plain construction's words that it must be first to cover (paper: 0)", 0, 1
    )
    min_domains: int = setting(2, "domains that must have a construction, if there are so many (paper: 2)", 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_slots > self.max_slots:
            raise SettingsError(f"min_slots is {self.min_slots}. It can't be above max_slots, {self.max_slots}.")


@dataclass(frozen=True)
class AnnotationSettings(Section):
    tokenizer: str = setting("byte-level", "a BPE to train, byte-level or sentencepiece; or a folder or Hub id")
    vocab_size: int = setting(4096, "of a BPE that is trained, without constructions (paper: 50257)", 300)
    heldout: float = setting(0.05, "share of the text that is kept from training, to score it", 1e-9, 0.5)
    deduplicate: Literal["none", "exact", "near"] = setting("none", "drop repeated documents (paper: near)")


@dataclass(frozen=True)
class ModelSettings(Section):
    base: str | None = setting(None, "go on training this model, a folder or Hub id; the sizes then have no effect")
    hidden_size: int = setting(128, "(paper: 1024)", 2)
    intermediate_size: int = setting(384, "(paper: 4096)", 1)
    num_hidden_layers: int = setting(4, "(paper: 24)", 1)
    num_attention_heads: int = setting(4, "(paper: 16)", 1)
    num_key_value_heads: int = setting(4, "query groups (paper: 4)", 1)
    tie_word_embeddings: bool = setting(True, "one matrix for input and output (paper: no)")
    rope_factor: float = setting(1.0, "the rotary condense ratio (paper: 4)", 1)
    pair_memory: int = setting(0, "embeddings for hashed pairs of tokens, added to the input (paper: 0)")
    pair_gate: bool = setting(False, "add them before the last layer instead, as far as a gate lets them (paper: no)")
    attention: Literal["auto", "sdpa", "flash_attention_2", "eager"] = setting(
        "auto", "auto is flash-attn where it can run, and otherwise SDPA"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.base and self.pair_memory:
            raise SettingsError("A base model keeps its architecture, so it gets no pair_memory. Leave one out.")
        if self.hidden_size % (2 * self.num_attention_heads) or self.num_attention_heads % self.num_key_value_heads:
            raise SettingsError(
                "hidden_size must be an even multiple of num_attention_heads, and that a multiple of "
                f"num_key_value_heads. They are {self.hidden_size}, {self.num_attention_heads} and "
                f"{self.num_key_value_heads}."
            )


@dataclass(frozen=True)
class DataSettings(Section):
    block_size: int = setting(256, "tokens in a row (paper: 2048)", 2)
    weights: list[float] | None = setting(None, "for sampling, one for each corpus; unset, they follow the sizes")
    max_tokens: int | None = setting(None, "end a run that is given in epochs after this many tokens", 1)


@dataclass(frozen=True)
class CurriculumSettings(Section):
    t_w: float = setting(0.008, "markers begin here: a step, or below 1 a share of the run (paper: 2000)")
    t_s: float = setting(0.32, "they have faded here: a step, or below 1 a share of the run (paper: 80000)")
    p_s_start: float = setting(1.0, "the chance of a marker at t_w (paper: 1)", 0, 1)
    p_s_end: float = setting(0.0, "and from t_s on (paper: 0)", 0, 1)
    p_a_start: float = setting(1.0, "the preference for schematic constructions at t_w (paper: 1)", 0, 1)
    p_a_end: float = setting(0.0, "and from t_s on (paper: 0)", 0, 1)
    shuffle_markers: bool = setting(False, "as a control, a row's markers swap places (paper: no)")

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.t_w < 1) == (self.t_s < 1) and self.t_w > self.t_s:
            raise SettingsError(f"t_w is {self.t_w}. It can't come after t_s, {self.t_s}.")

    @property
    def has_markers(self) -> bool:
        return bool(self.p_s_start or self.p_s_end)


@dataclass(frozen=True)
class BertSettings(Section):
    corpus: Literal["cxg", "base", "random"] = setting("cxg", "construction documents, or one of their controls")
    band: str | None = setting(None, "such as 2-10000; unset, the folder's first")
    base: str | None = setting(None, "go on training this BERT, a folder or Hub id; the sizes then have no effect")
    tokenizer: str = setting("wordpiece", "a cased WordPiece to train, or a folder or Hub id")
    vocab_size: int = setting(4096, "of a WordPiece that is trained", 300)
    hidden_size: int = setting(128, "(paper: 768)", 1)
    intermediate_size: int = setting(512, "(paper: 3072)", 1)
    num_hidden_layers: int = setting(2, "(paper: 12)", 1)
    num_attention_heads: int = setting(2, "(paper: 12)", 1)
    dropout: float = setting(0.0, "(paper: 0.1)", 0, 0.9)
    max_length: int = setting(64, "tokens in a pair of segments (paper: 128)", 8, 512)
    masked: float = setting(0.15, "share of the tokens that are predicted (paper: 0.15)", 0.01, 1)
    scored_rows: int = setting(4000, "of the training text and of the held-out text, at the end", 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hidden_size % self.num_attention_heads:
            raise SettingsError(
                f"hidden_size is {self.hidden_size}. It must be a multiple of the {self.num_attention_heads} heads."
            )


@dataclass(frozen=True)
class AblationSettings(Section):
    seeds: int = setting(3, "runs of each arm; an interval needs two", 1, 100)
    learning_rates: list[float] | None = setting(None, "to try on the baseline first; unset, the recipe's is kept")
    shares: list[float] | None = setting(None, "of the budget, for the shorter runs; unset, 0.75, 0.5 and 0.25")
    scored_tokens: int = setting(100_000, "in each of the two held-out sets", 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("learning_rates", "shares"):
            if not all(0 < value < 1 for value in getattr(self, name) or ()):
                raise SettingsError(f"{name} is {getattr(self, name)}. Each must lie between 0 and 1.")


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    induction: InductionSettings = field(default_factory=InductionSettings)
    annotation: AnnotationSettings = field(default_factory=AnnotationSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    data: DataSettings = field(default_factory=DataSettings)
    curriculum: CurriculumSettings = field(default_factory=CurriculumSettings)
    bert: BertSettings = field(default_factory=BertSettings)
    training: dict[str, Any] = field(default_factory=dict)
    """Fields of `TrainingArguments`."""
    ablation: AblationSettings = field(default_factory=AblationSettings)
    arms: dict[str, Any] = field(default_factory=dict)
    attempts: dict[str, Any] = field(default_factory=dict)
    """For `coelm ablate`, names and what each overrides. Of the attempts, only the best gets every seed."""
