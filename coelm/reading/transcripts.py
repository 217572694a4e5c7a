"""Reads CHAT transcripts, as CHILDES and TalkBank have them. Each utterance is a document."""

import re
from collections.abc import Iterable, Iterator

from coelm.errors import CorpusError, first_line
from coelm.reading.documents import Document
from coelm.reading.options import Reading
from coelm.storage.text import read_whole

_ENDING = re.compile(r"\+\S*([.?!])")
"""Matches the codes for an utterance that trails off or is interrupted."""


def read_chat(lines: Iterable[str], reading: Reading) -> Iterator[Document]:
    """Yield each utterance's words, without codes, retraced words and the dependent tiers. Its speaker is metadata."""
    from rustling.chat import CHAT

    source = read_whole(lines, reading.faults.source)
    if source.strip() and not re.search(r"(?m)^[@*]\w", source):
        raise CorpusError(f"{reading.faults.source} has no utterances, such as *CHI:. Name it .txt if it is prose.")
    try:
        transcript = CHAT.from_strs([source], parallel=False, strict=False, mor_tier=None, gra_tier=None)
    except ValueError as error:
        raise CorpusError(f"{reading.faults.source} can't be read as CHAT ({first_line(error)}). Correct it.") from None
    (headers,) = transcript.headers()
    speakers = {
        each.code: {"role": each.role, "age": each.age and str(each.age), "sex": each.sex}
        for each in headers.participants
    }
    for number, utterance in enumerate((each for each in transcript.utterances() if each.participant), 1):
        words = (_ENDING.sub(r"\1", token.word) for token in utterance.tokens or () if token.word)
        text = re.sub(r"(?<=\w)[+_](?=\w)", " ", " ".join(words))
        about = {
            "speaker": utterance.participant,
            **speakers.get(utterance.participant or "", {}),
            "date": headers.date,
        }
        if any(map(str.isalnum, text)):
            metadata = {name: str(value) for name, value in about.items() if value}
            yield reading.document(f"{reading.name}#{number}", text, reading.name, metadata)
