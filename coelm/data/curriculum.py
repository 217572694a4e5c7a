"""Decides how likely a marker is at each step of training (CoELM, §3.4 and Figure 3).

p_s is the probability of a marker where a construction begins. It is multiplied by p_a for a schematic construction
(one of tags alone), and by 1 - p_a for any other.
"""

import math
from dataclasses import dataclass

from coelm.errors import SettingsError
from coelm.settings import CurriculumSettings


@dataclass(frozen=True)
class Curriculum:
    """Gives p_s and p_a for each step of one run."""

    settings: CurriculumSettings
    steps: int
    """The number of steps in the run. They count from 0."""

    def __post_init__(self) -> None:
        if self.t_w > self.t_s:
            raise SettingsError(
                f"In {self.steps} steps, t_w is step {self.t_w} and t_s step {self.t_s}. Put t_w first."
            )

    @property
    def t_w(self) -> int:
        """The step at which markers begin to appear."""
        return self._as_step(self.settings.t_w)

    @property
    def t_s(self) -> int:
        """The step from which p_s and p_a stay at their final values."""
        return self._as_step(self.settings.t_s)

    def at(self, step: int) -> tuple[float, float]:
        """Return (p_s, p_a) at a step. From t_w to t_s, p_s moves along a line and p_a along half a cosine."""
        settings = self.settings
        if step < self.t_w:
            return 0.0, settings.p_a_start
        if step >= self.t_s:
            return settings.p_s_end, settings.p_a_end
        progress = (step - self.t_w) / (self.t_s - self.t_w)
        p_s = settings.p_s_start + (settings.p_s_end - settings.p_s_start) * progress
        p_a = settings.p_a_start + (settings.p_a_end - settings.p_a_start) * (1 - math.cos(math.pi * progress)) / 2
        return p_s, p_a

    def _as_step(self, value: float) -> int:
        """Return the step that a setting stands for. A value below 1 is a share of the run."""
        if value < 1:
            # Rounding comes first, so that a tiny floating-point error does not add a step.
            return math.ceil(round(value * self.steps, 6))
        return int(value)
