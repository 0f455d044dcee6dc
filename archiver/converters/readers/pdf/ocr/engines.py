"""The two OCR engines. Each takes images of single lines, as darkness from 0 to 255, and reads them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.ocr.morphology import Array
from archiver.converters.readers.pdf.patterns import RIGHT_TO_LEFT
from archiver.model.onnx import offline_on_one_thread

_PADDLE_HEIGHT, _PADDLE_INK, _PADDLE_STEP = 48, 36, 8  # pixels: a line, its letters, and one output's width
_NARROWED = 0.78  # of its width: narrower text is read as well, and sooner
_TESSERACT_HEIGHTS, _TESSERACT_LINES = (30, 40), 200  # pixels of a line, and lines in one image
_ZOOM = 3  # pixels to a point in Tesseract's result
_WIDEST = 4_000  # pixels
_WELL_FORMED = re.compile(r"[(\[“‘\"'„«$€£§#]*(?:\w+(?:[-–—’'./,:@&]+\w+)*[-)\]”’\"'“».,;:!?%*]*|[-–—&=+•])")
_MISREAD = re.compile(r"[a-z]\d+[a-z]|\b[OQ@]+\d|_\b|\b_")


class Reading(NamedTuple):
    words: list[str]
    spaces: list[float]  # about where each space lies, in pixels from the image's left edge
    confidence: float  # from 0 to 1

    @property
    def text(self) -> str:
        return " ".join(self.words)


def read_with_paddle(lines: Sequence[Array], model: Path) -> list[Reading]:
    """With PP-OCR's recognition network, whose outputs are decoded as CTC."""
    session, characters = _paddle(model)
    readings = []
    for line in lines:
        scaled = _scaled(line, _PADDLE_INK, _NARROWED if line.shape[1] > 6 * line.shape[0] else 1)
        margin = (_PADDLE_HEIGHT - _PADDLE_INK) // 2
        padded = np.pad(scaled, ((margin, margin), (_PADDLE_STEP, 2 * _PADDLE_STEP)))
        pixels = np.repeat(1 - padded[None, None].astype(np.float32) / 127.5, 3, axis=1)
        scores = session.run(None, {"x": pixels})[0][0]
        best = scores.argmax(axis=1)
        steps = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
        text = "".join(characters[number] for number in best[steps])
        words = list(re.finditer(r"\S+", text))
        pitch = _PADDLE_STEP * line.shape[1] / scaled.shape[1]
        spaces = [(steps[word.end()] - 0.5) * pitch for word in words[:-1]]
        confidence = float(scores[steps, best[steps]].mean()) if words else 0
        readings.append(Reading([word[0] for word in words], spaces, confidence))
    return readings


@cache
def _paddle(model: Path) -> tuple[Any, list[str]]:
    with offline_on_one_thread():
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def read_with_tesseract(
    lines: Sequence[Array], language: str, folder: str, is_quick: bool = False
) -> list[Reading]:
    """With the Tesseract inside MuPDF. Unless `is_quick`, a failed line is tried at another size."""
    readings, narrowed = [Reading([], [], 0)] * len(lines), _NARROWED if is_quick else 1
    for height in _TESSERACT_HEIGHTS[: 1 if is_quick else None]:
        unread = [number for number, reading in enumerate(readings) if reading.confidence < 0.5]
        for start in range(0, len(unread), _TESSERACT_LINES):
            numbers = unread[start : start + _TESSERACT_LINES]
            read = _read_stack([lines[number] for number in numbers], height, narrowed, language, folder)
            for number, reading in zip(numbers, read, strict=True):
                readings[number] = max(readings[number], reading, key=lambda each: each.confidence)
    return readings


def _read_stack(
    lines: list[Array], height: int, narrowed: float, language: str, folder: str
) -> list[Reading]:
    """MuPDF has Tesseract read an image as one block of text, so the lines are put one under another."""
    scaled, pitch = [_scaled(line, height, narrowed) for line in lines], round(2.2 * height)
    width = max(line.shape[1] for line in scaled) + 2 * pitch
    stack = np.zeros((pitch * len(scaled), width), np.uint8)
    for row, line in enumerate(scaled):
        top = pitch * row + (pitch - height) // 2
        stack[top : top + height, pitch : pitch + line.shape[1]] = line
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, width, len(stack), np.repeat(255 - stack, 3).tobytes(), False)
    pixmap.set_dpi(72 * _ZOOM, 72 * _ZOOM)
    rows: list[list[tuple[float, float, str]]] = [[] for _ in lines]
    with pymupdf.Document(stream=pixmap.pdfocr_tobytes(False, language, folder)) as result:
        for x0, x1, baseline, word in _words_on(result[0]):
            row = min(int(_ZOOM * baseline / pitch - 0.2), len(rows) - 1)
            scale = lines[row].shape[1] / scaled[row].shape[1]
            rows[row].append(((_ZOOM * x0 - pitch) * scale, (_ZOOM * x1 - pitch) * scale, word))
    return [_tesseract_reading(sorted(words), line) for words, line in zip(rows, lines, strict=True)]


def _words_on(page: pymupdf.Page) -> Iterator[tuple[float, float, float, str]]:
    """The sides, baseline and letters (from the left) of each word. MuPDF's word finder joins close ones."""
    for span in page.get_texttrace():
        words: list[list[tuple[float, float, float, str]]] = []
        for code, _, (_, y), (x0, _, x1, _) in span["chars"]:
            last = words[-1][-1] if words else None
            if not last or last[2] != y or min(abs(x0 - last[1]), abs(x1 - last[0])) > 0.2:
                words.append([])
            words[-1].append((x0, x1, y, chr(code)))
        for word in words:
            lefts, rights, baselines, letters = zip(*word, strict=True)
            text = "".join(letters)
            yield min(lefts), max(rights), baselines[0], text[::-1] if RIGHT_TO_LEFT.search(text) else text


def _tesseract_reading(words: list[tuple[float, float, str]], line: Array) -> Reading:
    """MuPDF passes on no confidence, so the share of the ink that is in well-formed words stands for it."""
    ink, slack = line.sum(axis=0), len(line) / 2
    # It sometimes reads a sign into blank space.
    words = [(x0, x1, text) for x0, x1, text in words if ink[max(0, round(x0)) : max(0, round(x1))].any()]
    spaces = [(left[1] + right[0]) / 2 for left, right in pairwise(words)]
    is_good = np.zeros(len(ink), bool)
    for x0, x1, text in words:
        is_good[max(0, round(x0 - slack)) : round(x1 + slack)] = _is_well_formed(text)
    for x0, x1, text in words:
        is_good[max(0, round(x0)) : round(x1)] = _is_well_formed(text)
    return Reading([text for *_, text in words], spaces, float(ink[is_good].sum() / max(1, ink.sum())))


def _is_well_formed(word: str) -> bool:
    if any(letter.isalpha() and letter.lower() == letter.upper() for letter in word):
        return True  # a script without capitals, which these tests do not fit
    is_cased = all(part == part.lower() or not part[0].islower() for part in re.findall(r"\w+", word))
    return is_cased and bool(_WELL_FORMED.fullmatch(word)) and not _MISREAD.search(word)


def _scaled(line: Array, height: int, narrowed: float = 1) -> Array:
    width = min(max(2, round(line.shape[1] * narrowed * height / line.shape[0])), _WIDEST)
    return np.asarray(Image.fromarray(line).resize((width, height), Image.Resampling.BICUBIC))
