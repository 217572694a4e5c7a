"""Finds what the curriculum saved in a checkpoint of any release."""

from typing import Any


def saved_sizes(callback_states: dict[str, Any], current: dict[str, int]) -> dict[str, int]:
    """Return the sizes that a run began with. A new run has none yet, and gets the `current` ones.

    Release 0.1.0 kept them under the callback's name, from which Trainer may try to build the callback anew.
    """
    return callback_states.setdefault("coelm", callback_states.pop("CurriculumCallback", current))
