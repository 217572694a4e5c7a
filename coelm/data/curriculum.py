"""The pacing of p_s and p_a (CoELM, §3.4 and Figure 3)."""

import math
from dataclasses import dataclass

from coelm.errors import SettingsError
from coelm.settings import CurriculumSettings


@dataclass(frozen=True)
class Curriculum:
    """For a run of so many steps, which count from 0."""

    settings: CurriculumSettings
    steps: int

    def __post_init__(self) -> None:
        if self.t_w > self.t_s:
            raise SettingsError(
                f"In {self.steps} steps, t_w is step {self.t_w} and t_s step {self.t_s}. Put t_w first."
            )

    @property
    def t_w(self) -> int:
        return self._step(self.settings.t_w)

    @property
    def t_s(self) -> int:
        return self._step(self.settings.t_s)

    def at(self, step: int) -> tuple[float, float]:
        """p_s, which falls in a line, and p_a, which falls on a cosine."""
        ends = self.settings
        if step < self.t_w:
            return 0.0, ends.p_a_start
        if step >= self.t_s:
            return ends.p_s_end, ends.p_a_end
        done = (step - self.t_w) / (self.t_s - self.t_w)
        p_s = ends.p_s_start + (ends.p_s_end - ends.p_s_start) * done
        return p_s, ends.p_a_start + (ends.p_a_end - ends.p_a_start) * (1 - math.cos(math.pi * done)) / 2

    def _step(self, value: float) -> int:
        return math.ceil(round(value * self.steps, 6)) if value < 1 else int(value)
