"""How text and queries are spelled for comparison: folded as literal text, and stemmed as words."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from threading import Lock

import Stemmer

# Accents, Hebrew and Arabic vowel points, and what is invisible. Other marks, as in Hindi, tell words apart.
_IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652\xad\u200b-\u200f\u2060\ufe0f\ufeff]")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufe0f\ufeff]")
_TYPED_AS = dict(zip("‘’“”‐−øłđı", "''\"\"--oldi", strict=True))
_HAN = "\u3005\u3400-\u9fff\U00020000-\U0003ffff"
_KANA = "\u3041-\u30fa\u30fc-\u30ff"
# Scripts with no spaces between words, and Korean, whose words carry their particles.
UNSPACED = f"{_HAN}{_KANA}\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\uac00-\ud7a3"
_UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
_MAY_BE_CJK = re.compile("[\u3000-\U0003ffff]").search
# A line break in the source of Chinese or Japanese text became a space, and ruby a reading in brackets.
_LINE_BREAK = re.compile(f"(?<=[{_HAN}{_KANA}、。，]) (?=[{_HAN}{_KANA}])")
_RUBY = re.compile(
    f"(?<=[{_HAN}]) ?[(（]([{_KANA}\u3105-\u312f\u02c7-\u02d9a-z\xe0-\u01dc ]{{1,30}})[)）]", re.IGNORECASE
)
_LETTER = r"[\w\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u0900-\u0963\u0966-\u0dff]"
WORD = re.compile(rf"(?:(?![{UNSPACED}_]){_LETTER})+")
_COMPOUND = re.compile(rf"{_LETTER}+(?:(?:[-.'’]|::){_LETTER}+)*")
_JOINT = re.compile(r"[-._:]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-zA-Z]{3})(?=\d)")
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu|[a-z]+ll|un)['’](?=\w{3})", re.IGNORECASE)  # l'eau, dell'acqua
_PUNCTUATION = "()[]{}<>.,;:!?'\"*-“”"
_LONGEST_WORD = 80
_MOST_REMEMBERED = 200_000


def fold(text: str) -> str:
    """The text without case, accents and typographic variants. Its line breaks stay."""
    if text.isascii():
        return text.lower()
    text = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    for printed, typed in _TYPED_AS.items():
        text = text.replace(printed, typed)
    return unicodedata.normalize("NFC", text)


def as_name(text: str) -> str:
    """Sites write `max_age` in an id as `max-age`, too."""
    return fold(text).replace("_", "-")


def joined(text: str) -> str:
    """Chinese and Japanese text with nothing between the characters of a word. Ruby readings go last."""
    if text.isascii() or not _MAY_BE_CJK(text):
        return text
    readings = "".join(_RUBY.findall(text))
    return _LINE_BREAK.sub("", _RUBY.sub("", text)) + (readings and f" ({readings})")


def gaps(text: str) -> Iterator[tuple[int, int]]:
    """The spans that `joined` takes out from between characters."""
    return (match.span() for pattern in (_RUBY, _LINE_BREAK) for match in pattern.finditer(text))


def split(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each word, with its parts if it is a compound such as `os.path`, `max_age` or `getNode`.

    In a script without spaces, each pair of characters counts as a word.
    """
    text = text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    for number, run in enumerate([text] if text.isascii() else _UNSPACED_RUN.split(text)):
        if number % 2:
            yield from ((run[start : start + 2], []) for start in range(max(1, len(run) - 1)))
            continue
        for word in _COMPOUND.findall(run):
            if len(word) <= _LONGEST_WORD and (word.isascii() or fold(word)):
                word = word if word.isalnum() else _ELISION.sub("", word)
                is_plain = word.isalpha() and word.islower()
                parts = [word] if is_plain else list(filter(None, _JOINT.split(word)))
                yield word, [] if parts == [word] else parts


class Stems(dict[str, str]):
    """Maps a run of text without spaces to its stems, in one language. Most runs recur, so it remembers."""

    def __init__(self, language: str) -> None:
        try:
            self._stemmer = Stemmer.Stemmer(language, 0)
        except KeyError:  # English words and identifiers stand in the text of every language
            self._stemmer = Stemmer.Stemmer("en", 0)
        self._lock = Lock()
        self.of_word = lru_cache(_MOST_REMEMBERED // 4)(self._stem)

    def of_text(self, text: str) -> str:
        """The stems with a space before each. A compound comes whole, and then in parts."""
        return "".join(map(self.__getitem__, text.split()))

    def _stem(self, word: str) -> str:
        with self._lock:  # a stemmer keeps state
            return fold(self._stemmer.stemWord(word.lower().replace("’", "'")))

    def __missing__(self, run: str) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        if (bare := run.strip(_PUNCTUATION)) != run:
            stems = self[bare]
        elif run.isascii() and run.isalpha() and run[1:].islower():
            stems = f" {self.of_word(run)}"
        else:
            stems = "".join(
                [f" {self.of_word(each)}" for word, parts in split(run) for each in (word, *parts)]
            )
        self[run] = stems
        return stems


@cache
def stems_in(language: str) -> Stems:
    """`language` is a code such as `de`."""
    return Stems(language)


def language_code(tag: str) -> str:
    code = re.split("[-_]", tag.lower())[0]
    return {"nb": "no", "nn": "no"}.get(code, code) if re.fullmatch("[a-z]{2}", code) else "en"
