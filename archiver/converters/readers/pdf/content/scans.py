"""Pages that show text without holding any: scans, and text turned into outlines."""

from functools import cache
from pathlib import Path

from archiver.converters.readers.pdf.backend import pymupdf
from archiver.converters.readers.pdf.content.page import PageContent, read_content
from archiver.converters.readers.pdf.content.text import with_spans

_DOTS_PER_INCH, _COARSEST = 300, 20
_LONGEST_SIDE = 5_000  # pixels
_STAMP = 100  # characters that a scanner or library may have put on a scan
_OUTLINED_LETTERS = 300
_FEWEST_WORDS = 3
_LONGEST_TITLE = 45  # characters


def is_scan(content: PageContent) -> bool:
    text = "".join([piece.text for piece in content.pieces])
    if 2 * text.count("\ufffd") > len(text):
        return True  # its fonts do not say which characters they draw
    if len(text) > _STAMP:
        return False
    pictured = sum(image.area for image in content.images) / content.box.area
    return pictured > (0.85 if text else 0.5) or len(content.drawing.shapes) > _OUTLINED_LETTERS


@cache
def language_folder(language: str) -> str | None:
    """Where Tesseract's data for the language is installed. "eng+deu" names two."""
    try:
        folder: str = pymupdf.get_tessdata()
    except RuntimeError:
        return None
    installed = all(Path(folder, f"{name}.traineddata").is_file() for name in language.split("+"))
    return folder if installed else None


def recognise(page: pymupdf.Page, language: str) -> PageContent | None:
    """The text that Tesseract sees, or None for a picture without any."""
    dpi = min(_DOTS_PER_INCH, int(72 * _LONGEST_SIDE / max(page.rect.width, page.rect.height)))
    if dpi < _COARSEST:
        return None
    picture = page.get_pixmap(dpi=dpi)
    data = picture.pdfocr_tobytes(compress=False, language=language, tessdata=language_folder(language))
    with pymupdf.Document(stream=data) as recognised:
        content = read_content(recognised[0])
    words = [word for piece in content.pieces for word in piece.text.split()]
    real = sum(len(word) > 2 and word.strip(".,").isalnum() for word in words)
    if real < max(_FEWEST_WORDS, len(words) / 4):
        return None
    _even_out(content)
    return content


def _even_out(content: PageContent) -> None:
    """Recognised sizes vary from word to word, and would read as changes of font."""
    sizes = sorted(piece.size for piece in content.pieces for _ in piece.text.split())
    usual = sizes[len(sizes) // 2]
    for piece in content.pieces:
        is_title = piece.size > 1.3 * usual and len(piece.text) < _LONGEST_TITLE
        size = piece.size if is_title else usual
        for span in piece.spans:
            span.size, span.baseline = size, piece.baseline
    # Specks and ornaments are read as stray signs.
    content.pieces = [with_spans(p, p.spans) for p in content.pieces if any(map(str.isalnum, p.text))]
