"""The paper's association strength estimator: a GPT-2 that predicts the next slot (CoELM, Appendices D.3 and H)."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_model, save_model
from torch.nn.functional import linear_cross_entropy
from transformers import GPT2Config, GPT2LMHeadModel

from coelm.induction.descent import descend
from coelm.induction.sequences.estimator import PREFIXES_AT_ONCE
from coelm.induction.sequences.slots import END, SlotText, lengths_of
from coelm.patterns.slots import Level
from coelm.settings import InductionSettings
from coelm.storage import atomic

_PAPER_LAYERS = {"tiny": 4, "small": 6, "base": 12}
_PAPER_WIDTH = 768
_PAPER_HEADS = 12
_HEAD_WIDTH = 32
_WINDOWS_IN_A_STEP = 256
_LEVEL_CHANCES = (0.5, 0.25, 0.25)
"""The chances that training shows a word as itself, as its UPOS tag and as its XPOS tag."""
_GLOBAL_GENERATOR_LOCK = threading.Lock()
"""Domains are induced in threads, which must take turns to draw their first weights from torch's one generator."""
_THREADS_LOCK = threading.Lock()
_THREADS_TO_RESTORE: list[int] = []


@contextmanager
def one_thread() -> Iterator[None]:
    """Run torch on one thread. Sums come out differently on more threads, and one seed must give one inventory."""
    # A domain that begins while another runs would find one thread, and leave all later training with only that.
    with _THREADS_LOCK:
        threads = _THREADS_TO_RESTORE[0] if _THREADS_TO_RESTORE else torch.get_num_threads()
        _THREADS_TO_RESTORE.append(threads)
        torch.get_num_threads()  # This sets up the calling thread, which would otherwise undo the next line later.
        torch.set_num_threads(1)
    try:
        yield
    finally:
        with _THREADS_LOCK:
            torch.set_num_threads(_THREADS_TO_RESTORE.pop())


class NeuralEstimator:
    """Estimates association as the probability of the next slot, by a GPT-2 that learns from the `background` text.

    A new estimator has random weights, until `train` or `load` is called.
    """

    def __init__(self, background: SlotText, settings: InductionSettings, seed: int) -> None:
        self.background = background
        self.seed = seed
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        # A small corpus needs many epochs and a large one few, so the cost grows with the square root of the size.
        self.epochs = settings.estimator_epochs or min(12, max(1, 2400 / math.sqrt(len(background))))
        config = _model_config(background, settings)
        with _GLOBAL_GENERATOR_LOCK, torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.model = GPT2LMHeadModel(config).to(self.device).eval()

    def train(self, domain_name: str) -> None:
        """Train the model on the background text. `domain_name` labels the progress bar."""
        steps_per_epoch = max(1, len(self.background) // self.model.config.n_positions // _WINDOWS_IN_A_STEP)
        steps = max(10, round(self.epochs * steps_per_epoch))
        rate = 0.4 / self.model.config.n_embd
        optimizer = torch.optim.AdamW(self.model.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
        # Computing the loss in chunks is twice as fast.
        chunks = torch.nn.LinearCrossEntropyOptions(batch_chunk_size=128, chunking_method=None)

        def add_gradients(windows: torch.Tensor) -> float:
            states = self.model.transformer(windows[:, :-1]).last_hidden_state.flatten(0, 1)
            targets = windows[:, 1:].flatten()
            loss = linear_cross_entropy(states, self.model.lm_head.weight, targets, options=chunks)
            loss.backward()
            return loss.item()

        def rate_factor(step: int) -> float:
            """Rise over the first twentieth of the steps, stay level, and fall to 0 over the second half."""
            return min((step + 1) / (0.05 * steps), 1, 2 * (1 - step / steps))

        descend(
            self.model,
            optimizer,
            islice(self._batches(), steps),
            add_gradients,
            steps=steps,
            rate_factor=rate_factor,
            description=f"{domain_name}: estimator",
            advice="Induce again with another --seed, or with --estimator counts.",
        )

    def _batches(self) -> Iterator[torch.Tensor]:
        """Yield, without end, tensors (windows, `max_slots` + 1) of slots that follow one another in the text.

        A window may begin anywhere in a sentence, as the prefixes that the model is asked about do. Every epoch draws
        the words' levels and the windows' starts again.
        """
        length = self.model.config.n_positions
        rng = np.random.default_rng(self.seed)
        while True:
            stream = _mixed_level_stream(self.background, rng)
            first_start = rng.integers(length)
            windows = np.lib.stride_tricks.sliding_window_view(stream, length + 1)[first_start::length]
            batch_count = max(1, len(windows) // _WINDOWS_IN_A_STEP)
            for batch in np.array_split(rng.permutation(len(windows)), batch_count):
                yield self._tensor(windows[batch])

    def strengths(self, prefixes: np.ndarray) -> Iterator[np.ndarray]:
        """Yield blocks of an array (prefixes, slots) of the probability that each slot follows each prefix."""
        for start in range(0, len(prefixes), PREFIXES_AT_ONCE):
            with torch.inference_mode():
                block = self._tensor(prefixes[start : start + PREFIXES_AT_ONCE])
                logits = self.model(block, logits_to_keep=1).logits
            yield logits[:, -1].softmax(-1).cpu().numpy()

    @torch.inference_mode()
    def represent(self, rows: np.ndarray) -> np.ndarray:
        """Return an array (rows, model width) with the mean of the last layer's states over each row's slots."""
        sums = [np.zeros((0, self.model.config.n_embd), np.float32)]
        for start in range(0, len(rows), PREFIXES_AT_ONCE):
            block = self._tensor(rows[start : start + PREFIXES_AT_ONCE])
            states = self.model.transformer(block).last_hidden_state
            is_slot = (block > 0)[..., None]
            sums.append((states * is_slot).sum(1).cpu().numpy())
        return (np.concatenate(sums) / lengths_of(rows)[:, None]).astype(np.float32)

    def save(self, path: Path) -> None:
        with atomic(path) as draft:
            save_model(self.model, str(draft))

    def load(self, path: Path) -> None:
        load_model(self.model, path)

    def _tensor(self, rows: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(rows.astype(np.int64)).to(self.device)


def _model_config(background: SlotText, settings: InductionSettings) -> GPT2Config:
    """Return the shape of the model. With the size "auto", its width grows with the fourth root of the text."""
    if settings.estimator_size == "auto":
        layers = 2
        width = _HEAD_WIDTH * max(2, round(len(background) ** 0.25 / 20))
    else:
        layers = _PAPER_LAYERS[settings.estimator_size]
        width = _PAPER_WIDTH
    return GPT2Config(
        vocab_size=background.vocabulary_size,
        n_positions=settings.max_slots,
        n_embd=width,
        n_layer=layers,
        n_head=_PAPER_HEADS if width == _PAPER_WIDTH else width // _HEAD_WIDTH,
        activation_function="gelu",
        resid_pdrop=0.0,
        embd_pdrop=0.0,
        attn_pdrop=0.0,
        bos_token_id=END,
        eos_token_id=END,
        use_cache=False,
    )


def _mixed_level_stream(text: SlotText, rng: np.random.Generator) -> np.ndarray:
    """Return the text as one slot for each word, at a level drawn at random, with `END` after each sentence."""
    levels = rng.choice(len(Level), len(text), p=_LEVEL_CHANCES)
    stream = text.symbols[np.arange(len(text)), levels]
    # A word may have no slot at the level that was drawn.
    for fallback in (Level.UPOS, Level.WORD):
        stream = np.where(stream > 0, stream, text.symbols[:, fallback])
    return np.insert(stream, text.sentences[1:], END)
