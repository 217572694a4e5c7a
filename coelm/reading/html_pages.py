"""Reads the prose of HTML, without its markup, scripts and styles."""

import re
from collections.abc import Iterable, Iterator, Mapping

BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table td textarea th "
    "tr ul".split()
)
"""No sentence crosses the edge of one of these elements."""
_NOT_TEXT = ("script", "style", "template", "title", "rt", "rp")
_FIELDS = ("author", "date", "year", "genre", "language", "creator", "title")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_CHARACTERS_AT_ONCE = 1 << 14


class Page:
    """Gathers the paragraphs of one page. lxml's parser calls the last four methods."""

    def __init__(self) -> None:
        self.metadata: dict[str, str] = {}
        """The page's title, and what its `meta` elements say. It is known by the time of the first paragraph."""
        self._finished: list[str] = []
        self._paragraph: list[str] = []
        self._unread: list[str] = []
        self._preformatted = 0

    def paragraphs(self, pieces: Iterable[str]) -> Iterator[str]:
        """Yield the lines of the page's text, with a blank one after each paragraph. The HTML comes in `pieces`."""
        from lxml.etree import HTMLParser

        parser = HTMLParser(target=self, huge_tree=True, no_network=True, encoding="utf-8")
        parser.feed(b" ")
        for piece in pieces:
            for offset in range(0, len(piece), _CHARACTERS_AT_ONCE):
                parser.feed(piece[offset : offset + _CHARACTERS_AT_ONCE].encode(errors="replace"))
                yield from self._finished
                self._finished.clear()
        parser.close()
        yield from self._finished

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        field = attributes.get("name", "").lower().removeprefix("dc.")
        if name in _NOT_TEXT:
            self._unread.append(name)
        elif name == "meta" and field in _FIELDS and attributes.get("content"):
            self.metadata.setdefault(field.replace("creator", "author"), attributes["content"])
        elif name == "br":
            self._paragraph.append("\n")
        elif name in BLOCKS:
            self.close()
        self._preformatted += name == "pre"

    def end(self, name: str) -> None:
        if self._unread and name == self._unread[-1]:
            self._unread.pop()
        elif name in BLOCKS:
            self.close()
        self._preformatted -= name == "pre"

    def data(self, text: str) -> None:
        if self._unread == ["title"]:
            self.metadata["title"] = _WHITE_SPACE.sub(" ", self.metadata.get("title", "") + text)
        elif not self._unread:
            self._paragraph.append(text if self._preformatted else _WHITE_SPACE.sub(" ", text))

    def close(self) -> None:
        """End the present paragraph."""
        text = re.sub(" +", " ", "".join(self._paragraph)).strip()
        self._paragraph.clear()
        if text:
            self._finished += [*(f"{line.strip()}\n" for line in text.split("\n")), "\n"]
