"""What a reader does about a line that it can't use."""

from coelm.errors import CorpusError
from coelm.progress import log


class FaultHandler:
    """Of one reading of one file. A broken line stops the reading, or with `skip` is counted."""

    def __init__(self, source: str, skip: bool = False, skippable: bool = True) -> None:
        self.source, self.skip, self._advice = source, skip, ", or pass --skip-bad" * skippable
        self.without_text = self._skipped = 0
        self._first = ""

    def broken(self, place: str, problem: str) -> None:
        if not self.skip:
            raise CorpusError(f"{self.source}, {place}: {problem}{self._advice}.") from None
        self._skipped += 1
        self._first = self._first or place

    def report(self) -> None:
        if self.without_text:
            log.warning(f"{self.source}: rows without a text, skipped: {self.without_text:,}.")
        if self._skipped:
            log.warning(f"{self.source}: broken records, skipped: {self._skipped:,}. The first is at {self._first}.")
