"""Reads lines with whichever engines are installed for the language."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.ocr.engines import Reading, read_with_paddle, read_with_tesseract
from archiver.converters.readers.pdf.ocr.morphology import Array

# Tesseract's names for the languages whose letters PP-OCR knows.
_PADDLE_LANGUAGES = frozenset(
    "afr aze bos cat ces chi_sim chi_tra cym dan deu eng est eus fil fin fra gle glg hrv hun ind isl ita jpn"
    " lat lav lit ltz mlt mri msa nld nor oci pol por que ron slk slv spa sqi srp_latn swa swe tur".split()
)
_PADDLE_MODEL = "models/PP-OCRv6_rec_small.onnx"
_LONG = 8  # a line's width, in heights
_SAMPLE_LINES, _SAMPLE_WIDTH = 3, 13


@dataclass(frozen=True)
class Recogniser:
    language: str
    model: Path | None  # PP-OCR's
    tessdata: str | None

    def __bool__(self) -> bool:
        return bool(self.model or self.tessdata)

    def read(self, lines: Sequence[Array]) -> list[Reading]:
        """PP-OCR is the more accurate, and Tesseract takes a quarter of the time.

        So Tesseract gets the long lines of a page if it reads a sample of them as PP-OCR does.
        """
        if not self.model:
            return read_with_tesseract(lines, self.language, self.tessdata or "")
        long = [number for number, line in enumerate(lines) if line.shape[1] > _LONG * line.shape[0]]
        done: dict[int, Reading] = {}
        if self.tessdata and len(long) > 2 * _SAMPLE_LINES:
            quick = read_with_tesseract(
                [lines[number] for number in long], self.language, self.tessdata, is_quick=True
            )
            done = {n: reading for n, reading in zip(long, quick, strict=True) if _is_plain_prose(reading)}
            if 2 * len(done) < len(long) or not self._confirms([(lines[n], done[n]) for n in done]):
                done = {}
        rest = iter(read_with_paddle([line for n, line in enumerate(lines) if n not in done], self.model))
        return [done.get(number) or next(rest) for number in range(len(lines))]

    def _confirms(self, read: list[tuple[Array, Reading]]) -> bool:
        """Whether PP-OCR finds the same letters and digits in the first words of a few of the lines."""
        assert self.model
        starts, expected = [], ""
        for line, reading in read[len(read) // 6 :: max(1, len(read) // _SAMPLE_LINES)][:_SAMPLE_LINES]:
            ends = [*reading.spaces, line.shape[1]]
            count = max(1, sum(end < _SAMPLE_WIDTH * line.shape[0] for end in ends))
            starts.append(line[:, : max(2, round(ends[count - 1]))])
            expected += "".join(reading.words[:count])
        found = "".join(reading.text for reading in read_with_paddle(starts, self.model))
        if any(letter.isalpha() and not letter.isascii() for letter in set(found) - set(expected)):
            return False  # the page is in another language than Tesseract was told
        return similarity(found, expected) > 0.985

    def is_upside_down(self, lines: Sequence[Array]) -> bool:
        widest = sorted(lines, key=lambda line: line.shape[0] / line.shape[1])
        sample = [line[:, : _SAMPLE_WIDTH * line.shape[0]] for line in widest[: 4 if self.model else 12]]
        if self.model and self._confidence(sample[:1]) > 0.96:
            return False
        upright = self._confidence(sample)
        return upright < 0.93 and self._confidence([line[::-1, ::-1] for line in sample]) > upright + 0.05

    def _confidence(self, lines: list[Array]) -> float:
        return sum(reading.confidence for reading in self.read(lines)) / len(lines) if lines else 1

    @property
    def remedy(self) -> str:
        """What to install for the language."""
        names = self.language.split("+")
        if _PADDLE_LANGUAGES.issuperset(names):
            return "install archiver's ocr extra (pip install '.[ocr]')"
        packages = " ".join(f"tesseract-ocr-{name.replace('_', '-')}" for name in names)
        return f"install Tesseract's data for {self.language!r} (Debian: {packages}) or set TESSDATA_PREFIX"


def _is_plain_prose(reading: Reading) -> bool:
    """A wrong figure does more harm than a wrong letter, and cannot be told from its word."""
    return reading.confidence > 0.96 and sum(map(str.isdigit, reading.text)) < 0.25 * len(reading.text)


@cache
def recogniser_for(language: str) -> Recogniser:
    """False where nothing is installed that reads the language. "eng+deu" names two."""
    names = language.split("+")
    # Only the model in RapidOCR's wheel is used. Its own pipeline takes several times as long.
    package = find_spec("rapidocr") if _PADDLE_LANGUAGES.issuperset(names) else None
    model = Path(package.origin).parent / _PADDLE_MODEL if package and package.origin else None
    try:
        folder = pymupdf.get_tessdata()
    except RuntimeError:
        folder = None
    has_data = folder and all(Path(folder, f"{name}.traineddata").is_file() for name in names)
    return Recogniser(language, model if model and model.is_file() else None, folder if has_data else None)


def similarity(first: str, second: str) -> float:
    """How alike the letters and digits of two texts are, from 0 to 1."""
    first, second = ("".join(filter(str.isalnum, text)).lower() for text in (first, second))
    return SequenceMatcher(None, first, second, autojunk=False).ratio()
