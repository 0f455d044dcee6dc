"""The only import of pymupdf, which is first told to stay quiet and offline."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from archiver.model import limits
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError

# pymupdf brings onnxruntime, which would send telemetry and take every core if anything loaded it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
for _variable in ("ORT_INTRA_OP_NUM_THREADS", "ORT_INTER_OP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(_variable, "1")

import pymupdf  # noqa: E402
from pymupdf import mupdf  # noqa: E402

__all__ = ["FAILURES", "lost_content", "mupdf", "open_pdf", "pymupdf", "without_color_profiles"]

# What pymupdf raises on a damaged object, and what absurd geometry makes of our arithmetic.
FAILURES = (RuntimeError, ValueError, LookupError, ArithmeticError, mupdf.FzErrorBase)
_LARGEST_IN_MEMORY = 16 * limits.MEGABYTE
_LOSS = re.compile(
    r"page may not be correct|zlib error|premature end|content stream is not a stream|read error"
    r"|cannot load (?:content stream|page)|non-page object|cannot find XObject"
)


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)
pymupdf.set_messages(stream=_Discard())
pymupdf.set_log(stream=_Discard())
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
