"""Writing CoNLL-U: tags, and constructs as `Cxn=` in the MISC column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, repeat

from coelm.corpus.documents import Document
from coelm.grammar.constructions import Construct
from coelm.parsing.words import Tagged

_RESERVED = str.maketrans({"%": "%25", ",": "%2C", "|": "%7C", "=": "%3D", "_": "%5F", " ": "_"})


def as_conllu(
    batch: Sequence[Document], tagged: Tagged, found: Iterable[list[Construct]] | None = None
) -> Iterator[str]:
    """A sentence that came from CoNLL-U keeps all else that its lines held."""
    words, pairs = tagged.words, tagged.pairs()
    for number, (document, constructs) in enumerate(zip(batch, found or repeat([]), strict=False)):
        at, last = words.documents[number : number + 2].tolist()
        names = defaultdict(list)
        for construct in constructs:
            names[at + _head(construct, document)].append(construct.pattern.translate(_RESERVED))
        for line in (*document.lines, "") if document.lines else _new_lines(document, tagged, at, last):
            cells = line.split("\t")
            if len(cells) == 10 and cells[0].isdecimal():
                cells[3:5] = pairs[at]
                if at in names:
                    cells[9] = _with_constructions(cells[9], names[at])
                at += 1
            yield "\t".join(cells) + "\n"


def _head(construct: Construct, document: Document) -> int:
    """UCxn marks a construct on its highest word. Without a tree, that is its first."""
    first, end = construct.words
    return next((n for n, word in enumerate(document.words[first:end], first) if not first < word.head <= end), first)


def _with_constructions(misc: str, names: list[str]) -> str:
    notes = [] if misc == "_" else misc.split("|")
    place = next((i for i, note in enumerate(notes) if note.startswith("Cxn=")), len(notes))
    known = notes[place].removeprefix("Cxn=").split(",") if place < len(notes) else []
    notes[place : place + 1] = ["Cxn=" + ",".join(dict.fromkeys(known + names))]
    return "|".join(notes)


def _new_lines(document: Document, tagged: Tagged, first: int, last: int) -> Iterator[str]:
    words, name = tagged.words, " ".join(document.id.split())
    bounds = words.sentences[words.sentences.searchsorted(first) : words.sentences.searchsorted(last) + 1]
    for number, (start, end) in enumerate(pairwise(bounds.tolist()), 1):
        if number == 1:
            yield f"# newdoc id = {name}"
        yield f"# sent_id = {name}-{number}"
        yield f"# text = {' '.join(words.text[words.starts[start] : words.ends[end - 1]].split())}"
        joined = [*(words.ends[start : end - 1] == words.starts[start + 1 : end]).tolist(), False]
        for i, form in enumerate(words.forms(start, end)):
            yield f"{i + 1}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{'SpaceAfter=No' if joined[i] else '_'}"
        yield ""
