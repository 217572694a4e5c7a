"""Defines a callback that measures what a model knows of constructions while it trains."""

import inspect
from collections.abc import Sequence
from typing import Any

from transformers import TrainerCallback

from coelm.api.arguments import as_list
from coelm.api.corpus import Corpus
from coelm.corpus.choosing import choose
from coelm.errors import SettingsError
from coelm.evaluation.construction_items import TESTS, construction_items
from coelm.evaluation.construction_tests import score_test
from coelm.evaluation.profiles import Profiler
from coelm.evaluation.tasks import Task
from coelm.evaluation.word_losses import score_passages
from coelm.inventory.inventory import InventorySource
from coelm.studies.instances import find_instances
from coelm.words.table import Needs

_TIMES_IN_A_RUN = 10


class ProfileCallback(TrainerCallback):
    """Logs a causal model's loss in each construction, and its scores on the two built-in tests, while it trains.

    Pass it as `Trainer(callbacks=[...])`. The figures go to the Trainer's reporters and its `log_history`, as
    `construction_loss/NAME` in bits per byte, `construction_form` and `construction_meaning`.

    `corpus` is unseen text: a `Corpus` or a path. All of it is scored each time, so 20,000 words are a good size. A
    construction needs ten instances there. `inventory` and `pattern` choose the constructions, as in `coelm.profile`.
    The model is measured `every` so many steps, by default ten times in a run, and at the last step. Each test is
    scored on the same `limit` items, or with None on all, or with 0 not at all. `tokenizer` is needed only if the
    Trainer has no `processing_class`.
    """

    def __init__(
        self,
        corpus: Any,
        inventory: InventorySource | None = None,
        *,
        pattern: str | Sequence[str] = (),
        every: int | None = None,
        limit: int | None = 400,
        tokenizer: Any = None,
    ) -> None:
        collection = (corpus if isinstance(corpus, Corpus) else Corpus(corpus)).collection
        chosen = choose(collection, as_list(pattern), inventory)
        self._instances = find_instances(chosen, collection.hits(chosen, Needs.LEMMAS))
        tests = () if limit == 0 else TESTS
        self._items = {test: Task(test, test, construction_items(test), 0, limit, 0).scored_rows for test in tests}
        self._every = every
        self._tokenizer = tokenizer

    def on_train_begin(self, args: Any, state: Any, control: Any, processing_class: Any = None, **kwargs: Any) -> None:
        """Refuse a run without a tokenizer before its first step."""
        self._tokenizer = processing_class if self._tokenizer is None else self._tokenizer
        if not getattr(self._tokenizer, "is_fast", False):
            raise SettingsError("ProfileCallback needs a fast tokenizer. Pass it as tokenizer=.")

    def on_step_end(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        """Measure the model and log the figures, if that is due at this step."""
        every = self._every or max(1, state.max_steps // _TIMES_IN_A_RUN)
        if state.global_step % every and state.global_step < state.max_steps:
            return
        was_training = model.training
        figures = self._figures(model.eval())
        model.train(was_training)
        state.log_history.append(figures | {"epoch": state.epoch, "step": state.global_step})
        # Reporters come before any callback, and no event hands us them. But the handler that calls us has them.
        handler = inspect.stack(context=0)[1].frame.f_locals["self"]
        handler.call_event("on_log", args, state, control, logs=figures)

    def _figures(self, model: Any) -> dict[str, float]:
        scores = score_passages(model, self._tokenizer, dict(enumerate(self._instances.passages)), [])
        rows = Profiler(self._instances, [], {"model": scores}, seed=0).profile().rows
        figures = {f"construction_loss/{row['construction']}": row["loss"] for row in rows if row["loss"] is not None}
        for test, items in self._items.items():
            result, _ = score_test(model, self._tokenizer, items)
            figures |= {test: result["acc"], f"{test}_trigram": result["trigram"]}
        return figures
