"""The paper's association strength estimator: a GPT-2 that predicts the next slot (Appendices D.3 and H)."""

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

from coelm.descent import descend
from coelm.induction.estimator import PREFIXES_AT_ONCE
from coelm.induction.slots import END, SlotText, lengths_of
from coelm.settings import InductionSettings
from coelm.storage import atomic

_PAPER_LAYERS = {"tiny": 4, "small": 6, "base": 12}
_WINDOWS_IN_A_STEP = 256
_GLOBAL_GENERATOR = threading.Lock()


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums come out differently on more threads, and one seed must give one inventory."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class NeuralEstimator:
    def __init__(self, background: SlotText, settings: InductionSettings, seed: int) -> None:
        self.background, self.seed = background, seed
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        # A small corpus needs many passes and a large one few, so the cost grows with the root of the size.
        self.epochs = settings.estimator_epochs or min(12, max(1, 2400 / math.sqrt(len(background))))
        if settings.estimator_size == "auto":
            layers, width = 2, 32 * max(2, round(len(background) ** 0.25 / 20))
        else:
            layers, width = _PAPER_LAYERS[settings.estimator_size], 768
        config = GPT2Config(
            vocab_size=background.alphabet,
            n_positions=settings.max_slots,
            n_embd=width,
            n_layer=layers,
            n_head=12 if width == 768 else width // 32,
            activation_function="gelu",
            **dict.fromkeys(("resid_pdrop", "embd_pdrop", "attn_pdrop"), 0.0),
            **dict.fromkeys(("bos_token_id", "eos_token_id"), END),
            use_cache=False,
        )
        with _GLOBAL_GENERATOR, torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.model = GPT2LMHeadModel(config).to(self.device).eval()

    def train(self, name: str) -> None:
        per_epoch = max(1, len(self.background) // self.model.config.n_positions // _WINDOWS_IN_A_STEP)
        steps = max(10, round(self.epochs * per_epoch))
        rate = 0.4 / self.model.config.n_embd
        optimizer = torch.optim.AdamW(self.model.parameters(), rate, (0.9, 0.98), weight_decay=0.05, fused=True)
        chunks = torch.nn.LinearCrossEntropyOptions(batch_chunk_size=128, chunking_method=None)  # twice as fast

        def add_gradients(windows: torch.Tensor) -> float:
            states = self.model.transformer(windows[:, :-1]).last_hidden_state.flatten(0, 1)
            loss = linear_cross_entropy(states, self.model.lm_head.weight, windows[:, 1:].flatten(), options=chunks)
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
            description=f"{name}: estimator",
            advice="Induce again with another --seed, or with --estimator counts.",
        )

    def _batches(self) -> Iterator[torch.Tensor]:
        """Windows that begin anywhere, as the queries do. Each word's level is drawn again every epoch."""
        text, length = self.background, self.model.config.n_positions
        rng = np.random.default_rng(self.seed)
        while True:
            levels = rng.choice(3, len(text), p=[0.5, 0.25, 0.25])
            stream = text.symbols[np.arange(len(text)), levels]
            for fallback in (1, 0):  # where a word has no slot at the level drawn
                stream = np.where(stream > 0, stream, text.symbols[:, fallback])
            stream = np.insert(stream, text.sentences[1:], END)
            windows = np.lib.stride_tricks.sliding_window_view(stream, length + 1)[rng.integers(length) :: length]
            for chosen in np.array_split(rng.permutation(len(windows)), max(1, len(windows) // _WINDOWS_IN_A_STEP)):
                yield self._tensor(windows[chosen])

    def strengths(self, prefixes: np.ndarray) -> Iterator[np.ndarray]:
        for start in range(0, len(prefixes), PREFIXES_AT_ONCE):
            with torch.inference_mode():
                logits = self.model(self._tensor(prefixes[start : start + PREFIXES_AT_ONCE]), logits_to_keep=1).logits
            yield logits[:, -1].softmax(-1).cpu().numpy()

    @torch.inference_mode()
    def represent(self, rows: np.ndarray) -> np.ndarray:
        """The mean of its slots' last states."""
        sums = [np.zeros((0, self.model.config.n_embd), np.float32)]
        for start in range(0, len(rows), PREFIXES_AT_ONCE):
            block = self._tensor(rows[start : start + PREFIXES_AT_ONCE])
            states = self.model.transformer(block).last_hidden_state
            sums.append((states * (block > 0)[..., None]).sum(1).cpu().numpy())
        return (np.concatenate(sums) / lengths_of(rows)[:, None]).astype(np.float32)

    def save(self, path: Path) -> None:
        with atomic(path) as draft:
            save_model(self.model, str(draft))

    def load(self, path: Path) -> None:
        load_model(self.model, path)

    def _tensor(self, rows: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(rows.astype(np.int64)).to(self.device)
