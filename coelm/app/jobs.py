"""Runs long commands in processes of their own, so that they can be watched and cancelled, and resume after a kill."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from threading import Lock


class Jobs:
    """The commands that this app has started, each of which is known by its output. Its log lies beside that."""

    def __init__(self) -> None:
        self._processes: dict[Path, subprocess.Popen[bytes]] = {}
        self._lock = Lock()

    def start(self, output: Path, words: Sequence[str]) -> None:
        """Run `coelm` with these words and this output, unless that is running already."""
        with self._lock:
            if not self.is_running(output):
                output.parent.mkdir(parents=True, exist_ok=True)
                with _log_of(output).open("wb") as log:
                    self._processes[output] = subprocess.Popen(
                        [sys.executable, "-m", "coelm", *words, "-o", str(output)],
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL,
                        stderr=log,
                        env=os.environ | {"COELM_PROGRESS_SECONDS": "1"},
                    )

    def is_running(self, output: Path) -> bool:
        return output in self._processes and self._processes[output].poll() is None

    def cancel(self, output: Path) -> None:
        if process := self._processes.get(output):
            process.kill()
            process.wait()

    def cancel_all(self) -> None:
        for output in list(self._processes):
            self.cancel(output)

    def messages(self, output: Path) -> list[str]:
        """Return a job's warnings and its error, and while it runs, its latest line."""
        log = _log_of(output)
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines() if log.is_file() else []
        kept = [line for line in lines if line.startswith(("warning: ", "error: "))]
        return list(dict.fromkeys([*kept, *lines[-1:] * self.is_running(output)]))


def _log_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.log")
