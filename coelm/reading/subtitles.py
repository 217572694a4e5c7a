"""Reads subtitles (SRT and WebVTT). The cues of one sentence make a document, whose `time` is that of the first."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from coelm.errors import CorpusError, first_line
from coelm.reading.documents import Document
from coelm.reading.options import Reading
from coelm.storage.text import read_whole

_MARKUP = re.compile(r"</?(?:[a-zA-Z]{1,4}|font|ruby)(?:[ .][^<>]{0,200})?>|<[\d:.]+>|\{\\[^{}]{0,200}\}")
_NEW_SPEAKER = re.compile(r"(?:-|–|>>)\s*(?=[^-\s])")
_SENTENCE_END = re.compile(r"""(?:[^.]\.|[?!♪\])])["'”’»]?$""")
_LONGEST_PAUSE = 5
_MOST_CUES = 50


class _Cue(NamedTuple):
    start: float
    end: float
    text: str
    speaker: str | None = None


def read_subtitles(lines: Iterable[str], reading: Reading) -> Iterator[Document]:
    source = read_whole(lines, reading.faults.source).lstrip()
    cues = _webvtt_cues(source, reading) if source.startswith("WEBVTT") else _srt_cues(source, reading)
    for number, group in enumerate(_sentences(cues), 1):
        minutes, seconds = divmod(group[0].start, 60)
        metadata = {"time": f"{int(minutes // 60):02}:{int(minutes % 60):02}:{seconds:06.3f}"}
        metadata |= {"speaker": group[0].speaker} if group[0].speaker else {}
        text = "\n".join(cue.text for cue in group).strip()
        yield reading.document(f"{reading.name}#{number}", text, reading.name, metadata)


def _srt_cues(source: str, reading: Reading) -> Iterator[_Cue]:
    import srt

    try:
        for cue in srt.parse(source):
            yield _Cue(cue.start.total_seconds(), cue.end.total_seconds(), _spoken(cue.content))
    except srt.SRTParseError as error:
        place = f"line {source.count(chr(10), 0, error.expected_start) + 1}"
        raise CorpusError(f"{reading.faults.source}, {place}: this is no subtitle with a time. Correct it.") from None
    except (ValueError, OverflowError) as error:
        raise CorpusError(f"{reading.faults.source} has a broken time ({first_line(error)}). Correct it.") from None


def _webvtt_cues(source: str, reading: Reading) -> Iterator[_Cue]:
    import webvtt

    def seconds(time: str) -> float:
        return sum(float(part) * 60**power for power, part in enumerate(reversed(time.split(":"))))

    try:
        # A line of spaces is part of a cue, and does not end it.
        captions = webvtt.from_string(re.sub(r"(?m)(-->.*\n)[ \t]+\n", r"\1", source)).captions
    except Exception as error:
        raise CorpusError(
            f"{reading.faults.source} can't be read as WebVTT ({first_line(error)}). Correct it."
        ) from None
    if len(captions) < len(re.findall(r"(?m)^.*-->.*\n(?:[ \t]+\n)?[ \t]*\S", source)):
        reading.faults.handle_broken("a cue", "its time is not written as 00:01.000 --> 00:02.000. Correct it")
    is_rolling = "<c>" in source  # Automatic captions show each line again above the next.
    last_line = ""
    for caption in captions:
        lines = [line for line in _spoken(caption.raw_text).split("\n") if not (is_rolling and line == last_line)]
        last_line = lines[-1] if lines else last_line
        yield _Cue(seconds(caption.start), seconds(caption.end), "\n".join(lines), caption.voice)


def _spoken(text: str) -> str:
    """Return a cue's words. A dash for another speaker becomes a blank line."""
    lines = (line.strip() for line in html.unescape(_MARKUP.sub("", text)).splitlines())
    return "\n".join(
        f"\n{line[dash.end() :]}" if (dash := _NEW_SPEAKER.match(line)) else line for line in lines if line
    )


def _sentences(cues: Iterable[_Cue]) -> Iterator[list[_Cue]]:
    """Yield runs of cues that end with a sentence, a long pause or another speaker."""
    run: list[_Cue] = []
    for cue in (cue for cue in cues if cue.text.strip()):
        if run and (
            cue.start - run[-1].end > _LONGEST_PAUSE or cue.speaker != run[-1].speaker or len(run) == _MOST_CUES
        ):
            yield run
            run = []
        run.append(cue)
        if _SENTENCE_END.search(cue.text):
            yield run
            run = []
    if run:
        yield run
