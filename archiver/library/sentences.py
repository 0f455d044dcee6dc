"""Cutting long text: after a sentence where that is possible, in any script."""

import re
from collections.abc import Iterator

from archiver.library.readback import inline

_CLOSING = r"[\"'”’»)\]*_」』）]*+"
# Chinese and Japanese; Indic; Arabic and Urdu; Armenian; Ethiopic; Burmese; Khmer; Tibetan; Greek.
_STOPS = "。！？｡．।॥؟۔։።፧။។៕།\u037e"
_END = rf"(?:[.!?…]{_CLOSING}\s++(?![a-zа-я])(?<!\b[A-Z]\. )(?<!\.[a-z]\. )|[{_STOPS}]++{_CLOSING}\s*+)"
_ENDS_SENTENCE = re.compile(rf"[.!?…{_STOPS}]{_CLOSING}\s*$").search
_UNBREAKABLE = re.compile(rf"{inline.LITERAL}|!?{inline.LABEL}{inline.DESTINATION}|<[^<>\s][^<>]*+>")
_NO_MARKER = r"(?![-+*#>] |\d+[.)] |```|~~~)"  # a piece must not start with what reads as a block's marker
_WEAKER = (r"[.!?]\s++", r"\n", r"[,;，、；،]\s*+(?![\d\0])", r"\s++", r"[^\0]")
_PROSE_WORD = re.compile(r"[^\W\d_]+[.,;:?!]?")


def ends_sentence(text: str) -> bool:
    return bool(_ENDS_SENTENCE(text[-20:]))


def is_prose(text: str) -> bool:
    """Whether preformatted text is sentences, as in an RFC or a mail, and not code."""
    tokens = text[:5000].split()
    ends = len(re.findall(_END, text[:5000]))
    is_unspaced = ends > len(tokens) / 2 and not text[:5000].isascii()
    return is_unspaced or (
        ends > len(tokens) / 60 and sum(map(bool, map(_PROSE_WORD.fullmatch, tokens))) > 0.8 * len(tokens)
    )


def last_start(source: str) -> int:
    """Where a paragraph's last sentence starts; 0 if it has only one."""
    match = re.match(rf"(?s:.*)(?<![\d\s]){_END}{_NO_MARKER}(?=\S)", _masked(source))
    return match.end() if match else 0


def markdown_pieces(source: str, first_size: int, size: int) -> Iterator[str]:
    """A paragraph in pieces, none of which ends inside a link or code span."""
    places = [place + _NO_MARKER for place in (_END, *_WEAKER)]
    return filter(None, map(str.lstrip, _pieces(source, _masked(source), places, 1, first_size, size)))


def text_pieces(text: str, first_size: int, size: int) -> Iterator[str]:
    """Plain text in pieces, which end with a paragraph if they can. Each line keeps its indentation."""
    paragraph_end = rf"(?<!:)\n[ \t]*\n(?<=[.!?{_STOPS}\"”)]\n\n)"
    places = [paragraph_end, rf"[.!?{_STOPS}]{_CLOSING}\n", _END, r"\n[ \t]*\n", *_WEAKER[1:]]
    pieces = (piece.rstrip().lstrip("\n") for piece in _pieces(text, text, places, 3, first_size, size))
    return filter(None, pieces)


def _masked(source: str) -> str:
    """Only the last character of a link or code span stays visible, so a cut can fall after it, not in it."""
    return _UNBREAKABLE.sub(lambda match: "\0" * (len(match[0]) - 1) + "x", source)


def _pieces(
    text: str, masked: str, places: list[str], good: int, first_size: int, size: int
) -> Iterator[str]:
    """`places` are patterns for where to cut, the best first. The first `good` are worth a short piece."""
    patterns = list(map(re.compile, places))
    start, room = 0, first_size
    while len(text) - start > room:
        # A little more than the room is shown to the patterns, since they look ahead.
        window = masked[start : start + room + 12]
        tries = [(pattern, room // 3) for pattern in patterns]
        tries.insert(good, (patterns[good - 1], 0))
        ends = (
            _last_end(pattern, window, earliest, room) for pattern, earliest in (*tries, (patterns[-1], 0))
        )
        end = start + next(filter(None, ends), room)
        while masked[end - 1 : end] == "\0":
            end += 1
        yield text[start:end]
        start, room = end, size
    yield text[start:]


def _last_end(pattern: re.Pattern[str], window: str, earliest: int, room: int) -> int:
    """Where the last match ends that leaves a piece within the room; 0 if there is none."""
    ends = [match.end() for match in pattern.finditer(window, earliest)]
    return next((end for end in reversed(ends) if len(window[:end].rstrip()) <= room), 0)
