"""Writes tagged words as CoNLL-U, and notes their constructs as `Cxn=` in the MISC column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, repeat

from coelm.corpus.documents import Document
from coelm.grammar.constructions import Construct
from coelm.grammar.inventory import Inventory
from coelm.parsing.taggers import TaggedCorpus
from coelm.parsing.words import Words

_COLUMN_COUNT = 10
_ID, _UPOS, _XPOS, _MISC = 0, 3, 4, 9
"""The indices of the columns that are read or changed here."""
_ESCAPES = str.maketrans({"%": "%25", ",": "%2C", "|": "%7C", "=": "%3D", "_": "%5F", " ": "_"})
"""Turns a pattern into a name without spaces, and without the characters that separate things in the MISC column."""


def as_conllu(corpus: TaggedCorpus, inventory: Inventory | None = None) -> Iterator[str]:
    """Yield the lines of CoNLL-U for a corpus, with its tags and the constructs of the inventory, if one is given.

    A sentence that came from a CoNLL-U file keeps everything else that its lines held.
    """
    earlier_sentences = 0  # These are in the earlier pieces of the present document.
    for batch, tagged in corpus:
        words = tagged.words
        tags = tagged.pairs()
        constructs_by_document = inventory.constructs(batch, tagged) if inventory else repeat([])
        for number, (document, constructs) in enumerate(zip(batch, constructs_by_document, strict=False)):
            first_word, end_word = words.documents[number : number + 2].tolist()
            first_sentence, end_sentence = words.sentences.searchsorted([first_word, end_word]).tolist()
            if not document.offset:
                earlier_sentences = 0
            if document.lines:
                lines: Iterable[str] = (*document.lines, "")
            elif document.words:
                lines = _given_lines(document)
            else:
                lines = _untagged_lines(document, words, range(first_sentence, end_sentence), earlier_sentences)
            earlier_sentences += end_sentence - first_sentence
            yield from _with_tags(lines, tags[first_word:end_word], constructs, document)


def _with_tags(
    lines: Iterable[str], tags: Sequence[tuple[str, str]], constructs: list[Construct], document: Document
) -> Iterator[str]:
    """Yield a document's lines, with each word's tags and the names of the constructs that it heads."""
    names_by_word = defaultdict(list)
    for construct in constructs:
        names_by_word[_head_word(construct, document)].append(construct.pattern.translate(_ESCAPES))
    word = 0
    for line in lines:
        cells = line.split("\t")
        # Comments, blank lines, multiword tokens (1-2) and empty nodes (1.1) pass through unchanged.
        if len(cells) == _COLUMN_COUNT and cells[_ID].isdecimal():
            cells[_UPOS], cells[_XPOS] = tags[word]
            if word in names_by_word:
                cells[_MISC] = _with_constructions(cells[_MISC], names_by_word[word])
            word += 1
        yield "\t".join(cells) + "\n"


def _head_word(construct: Construct, document: Document) -> int:
    """Return the index in the document of the word on which a construct is noted.

    The UCxn convention notes it on its highest word in the tree. We take the first word whose head is outside the
    construct. Without a tree, that is the construct's first word.
    """
    first, end = construct.words
    for index, word in enumerate(document.words[first:end], first):
        if not first < word.head <= end:  # Heads count from 1.
            return index
    return first


def _with_constructions(misc: str, names: list[str]) -> str:
    """Return a MISC cell with the names added to its `Cxn=` note, which is made if there is none. No name repeats."""
    notes = [] if misc == "_" else misc.split("|")
    for index, note in enumerate(notes):
        if note.startswith("Cxn="):
            earlier_names = note.removeprefix("Cxn=").split(",")
            notes[index] = _construction_note(earlier_names + names)
            break
    else:
        notes.append(_construction_note(names))
    return "|".join(notes)


def _construction_note(names: list[str]) -> str:
    return "Cxn=" + ",".join(dict.fromkeys(names))


def _given_lines(document: Document) -> Iterator[str]:
    """Yield lines of CoNLL-U, without tags or line breaks, for a sentence of a vertical file or of word_TAG text."""
    if document.id == f"{document.work}#1":
        yield f"# newdoc id = {document.work}"
        yield from _metadata_comments(document)
    yield f"# sent_id = {document.id}"
    yield f"# text = {document.text}"
    for number, word in enumerate(document.words, 1):
        misc = "SpaceAfter=No" if document.text[word.end : word.end + 1].strip() else "_"
        yield f"{number}\t{word.form}\t{word.lemma}\t_\t_\t_\t_\t_\t_\t{misc}"
    yield ""


def _metadata_comments(document: Document) -> Iterator[str]:
    """Yield a comment for each of a document's own fields of metadata."""
    for name, value in document.metadata.items():
        if value is not None and name not in ("file", "folder"):
            yield " ".join(f"# meta::{name} = {value}".split())


def _untagged_lines(document: Document, words: Words, sentences: range, earlier_sentences: int) -> Iterator[str]:
    """Yield lines of CoNLL-U, without tags or line breaks, for these sentences of a batch that came as plain text."""
    name = " ".join(document.id.split())
    bounds = words.sentences[sentences.start : sentences.stop + 1].tolist()
    for number, (start, end) in enumerate(pairwise(bounds), earlier_sentences + 1):
        if number == 1:
            yield f"# newdoc id = {name}"
            yield from _metadata_comments(document)
        yield f"# sent_id = {name}-{number}"
        text = words.text[words.starts[start] : words.ends[end - 1]]
        yield f"# text = {' '.join(text.split())}"

        touches_next = (words.ends[start : end - 1] == words.starts[start + 1 : end]).tolist()
        touches_next.append(False)  # The last word has no next one in its sentence.
        for index, form in enumerate(words.forms(start, end)):
            misc = "SpaceAfter=No" if touches_next[index] else "_"
            yield f"{index + 1}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}"
        yield ""
