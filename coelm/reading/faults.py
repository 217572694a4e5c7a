"""Decides what a reader does about a line or row that it can't use."""

from coelm.errors import CorpusError
from coelm.progress import log


class FaultHandler:
    """Refuses or counts the broken records that turn up while one file is read.

    `source` names the file in messages. A broken record is an error, unless `skip` is set, in which case it is only
    counted. `suggest_skip_bad` says whether the command has the flag --skip-bad, so that the error may suggest it.
    """

    def __init__(self, source: str, skip: bool = False, suggest_skip_bad: bool = True) -> None:
        self.source = source
        self.skip = skip
        self.rows_without_text = 0
        """The reader adds to this count. Such rows are always skipped, and are no error."""
        self._advice = ", or pass --skip-bad" if suggest_skip_bad else ""
        self._broken_count = 0
        self._first_broken_place = ""

    def handle_broken(self, place: str, problem: str) -> None:
        """Raise a CorpusError about a broken record, or count the record if such records are skipped.

        `place` is a phrase such as "line 7". `problem` says what is wrong and then how to fix it, with no final stop.
        """
        if not self.skip:
            raise CorpusError(f"{self.source}, {place}: {problem}{self._advice}.") from None
        self._broken_count += 1
        if not self._first_broken_place:
            self._first_broken_place = place

    def report(self) -> None:
        """Warn of the records that were skipped, if there were any."""
        if self.rows_without_text:
            log.warning(f"{self.source}: rows without a text, skipped: {self.rows_without_text:,}.")
        if self._broken_count:
            log.warning(
                f"{self.source}: broken records, skipped: {self._broken_count:,}. "
                f"The first is at {self._first_broken_place}."
            )
