"""The only import of pymupdf, set up to be silent, and all our uses of its undocumented parts."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pymupdf as pymupdf
from pymupdf import mupdf

from archiver.model import limits
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError

# What pymupdf raises on a damaged object, and what our arithmetic raises on impossible coordinates.
FAILURES = (RuntimeError, ValueError, LookupError, ArithmeticError, mupdf.FzErrorBase)
_LARGEST_IN_MEMORY = 16 * limits.MEGABYTE
# MuPDF reports skipped content only as warning text: it has no code or counter for it.
_LOSS = re.compile(
    r"page may not be correct|zlib error|premature end|content stream is not a stream|read error"
    r"|cannot load (?:content stream|page)|non-page object|cannot find XObject"
)


pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)
pymupdf.set_messages(path=os.devnull)
pymupdf.set_log(path=os.devnull)
pymupdf.TOOLS.unset_quad_corrections(True)  # heights are taken from baselines, so these only cost time


def open_pdf(body: Blob) -> pymupdf.Document:
    try:
        if isinstance(body.content, bytes) or body.size <= _LARGEST_IN_MEMORY:
            pdf = pymupdf.Document(stream=body.read(), filetype="pdf")
        else:
            pdf = pymupdf.Document(body.content, filetype="pdf")
        if pdf.needs_pass:
            raise ConversionError("the PDF is password-protected: save a copy without the password")
        if not pdf.is_pdf or not pdf.page_count:
            raise ConversionError("the PDF is damaged or empty: it has no pages")
    except FAILURES as error:
        raise ConversionError("the PDF is damaged beyond repair") from error
    return pdf


@contextmanager
def without_color_profiles() -> Iterator[None]:
    """For colours that are only compared. Setting a profile up takes as long as reading ten pages."""
    mupdf.fz_disable_icc()
    try:
        yield
    finally:
        mupdf.fz_enable_icc()


def lost_content() -> bool:
    """Whether MuPDF has skipped damaged content, which it does without raising, since the last call."""
    return bool(_LOSS.search(pymupdf.TOOLS.mupdf_warnings(reset=True)))


def link_annotations(page: pymupdf.Page) -> Iterator[tuple[tuple[float, float, float, float], str]]:
    """The corners and URI of each link. Page.get_links takes ten times as long."""
    first = mupdf.fz_load_links(page.this)  # owns the list
    link = first.m_internal
    while link:
        rect = link.rect
        yield (rect.x0, rect.y0, rect.x1, rect.y1), (link.uri or "").strip()
        link = link.next


def outline_items(pdf: pymupdf.Document) -> Iterator[tuple[str, str, int]]:
    """The title, URI and level of each bookmark. Outline's own properties crash where there is none."""
    first = pdf.outline
    waiting = [(first.this.m_internal if first else None, 1)]
    while waiting:
        item, level = waiting.pop()
        if item:
            waiting += [(item.next, level), (item.down, level + 1)]
            yield (item.title or "").strip(), item.uri or "", level


def has_xobjects(page: pymupdf.Page) -> bool:
    """Whether the page's resources name any image or form. Much quicker than Page.get_images."""
    resources = mupdf.pdf_page_resources(mupdf.pdf_page_from_fz_page(page.this))
    return bool(mupdf.pdf_dict_gets(resources, "XObject").m_internal)


def characters_between(textpage: pymupdf.TextPage, top: float, bottom: float) -> list[dict[str, Any]]:
    """The "rawdict" blocks of a band of the page. Narrows the text page's box to that band."""
    box = textpage.this.m_internal.mediabox
    box.y0, box.y1 = top, bottom
    return list(textpage.extractRAWDICT()["blocks"])
