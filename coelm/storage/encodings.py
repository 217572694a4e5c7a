"""Asks charset-normalizer for the encoding of a file that is not UTF-8."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from coelm.errors import CorpusError
from coelm.progress import log

_WESTERN = "cp1252"
_CODE_PAGES = [
    _WESTERN,
    *"cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp866 koi8_r iso8859_2 iso8859_5 iso8859_7".split(),
    *"cp932 euc_jp gb18030 big5 cp949".split(),
]
_WIDE_ENCODINGS = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_OTHER_FORMATS = (b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"\x28\xb5\x2f\xfd", b"PAR1")
"""The first bytes of PDF, zip, RTF, Zstandard and Parquet files."""
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_STRAY_WORD = re.compile("[\udc80-\udcff]{4}")
_CLEAR_LEAD = 0.04
"""One encoding beats another if its chaos is lower, or its coherence with a language higher, by this much."""


def guess_unicode_encoding(head: bytes, path: Path) -> str | None:
    """Return the encoding of a file that begins with `head` if it is UTF-16 or UTF-32. Refuse a binary file."""
    # A text file may hold a few stray zeros, but wide encodings and binary files hold many.
    has_zeros = head.count(0) > min(len(head) / 4, max(4, len(head) / 1000))
    if head.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")):
        return "utf-32" if b"\0\0" in (head[:2], head[2:4]) else "utf-16"
    if not has_zeros and not head.startswith(_OTHER_FORMATS):
        return None
    from charset_normalizer import from_bytes

    matches: Any = from_bytes(head[: len(head) // 2 * 2], cp_isolation=_WIDE_ENCODINGS) if has_zeros else []
    # In the wrong byte order, a short text passes for Chinese.
    best = max(matches, key=lambda match: sum(map(str.isascii, str(match))), default=None)
    if best is None:
        raise CorpusError(f"{path} is not a text file. Save it as text, or name its encoding with --encoding.")
    _warn_of_encoding(path, best.encoding.replace("_", "-"))
    return best.encoding


def guess_code_page(sample: str, path: Path) -> str:
    """Return the code page of a sample of lines, in which the bytes that aren't UTF-8 are escaped."""
    from charset_normalizer import from_bytes

    stray_count = len(_STRAY_BYTE.findall(sample))
    has_other_script = bool(_STRAY_WORD.search(sample))
    is_mostly_utf8 = sum(not character.isascii() for character in sample) > 2 * stray_count
    matches = from_bytes(
        sample.encode("utf-8", "surrogateescape"), cp_isolation=_CODE_PAGES, preemptive_behaviour=False
    )
    best = matches.best()
    tied = [
        match
        for match in matches
        if best and match.chaos < best.chaos + _CLEAR_LEAD and match.coherence > best.coherence - _CLEAR_LEAD
    ]
    # A few odd bytes in Latin text say too little, and are nearly always Windows' own quotation marks and accents.
    says_little = not has_other_script and (
        stray_count < 5 or stray_count < len(sample) / 50 or not best or not best.coherence
    )
    if says_little or is_mostly_utf8 or any(_WESTERN in match.could_be_from_charset for match in tied):
        code_page = _WESTERN
    elif best and (len(tied) == 1 or best.coherence):
        code_page = best.encoding
    else:
        raise CorpusError(
            f"{path} is not UTF-8, and has too little text to tell its encoding by. Name it with --encoding."
        )
    _warn_of_encoding(path, "Windows-1252" if code_page == _WESTERN else code_page)
    return code_page


def decode_stray_bytes(line: str, code_page: str) -> str:
    """Return a line that was read as UTF-8 with some of its bytes escaped, as the code page has it."""
    if code_page == _WESTERN:  # Text that was pasted together has both UTF-8 and Windows-1252, even within a line.
        return _STRAY_BYTE.sub(
            lambda byte: byte[0].encode("utf-8", "surrogateescape").decode(_WESTERN, "replace"), line
        )
    return line.encode("utf-8", "surrogateescape").decode(code_page, "replace")


@cache  # The cache makes the warning appear once for each file, however often the file is read.
def _warn_of_encoding(path: Path, encoding: str) -> None:
    log.warning(f"{path} is not UTF-8, so it is read as {encoding}. If that is wrong, pass --encoding.")
