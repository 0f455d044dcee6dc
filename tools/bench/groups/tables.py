"""Tables in PDFs"""

import random
from pathlib import Path

from tools.bench import commands, inputs
from tools.bench.report import Report
from tools.bench.timing import prints

_ROWS, _STEP = 40, 15
_XS = (60, 200, 290, 380, 470, 550)
_HEADINGS = ("District", "Budget", "Spent", "Staff", "Change")
# Pages. The last style leaves the rules in doubt, so the layout model is asked for every page.
_SIZES = {"ruled": (1, 20, 200), "unruled": (1, 20, 200), "drawn by columns": (1, 20)}


def measure(report: Report, quick: bool) -> None:
    commands.require("liteparse")
    for style, sizes in _SIZES.items():
        for pages in sizes[:1] if quick else sizes:
            path = _statement(inputs.new_path("tables.pdf"), pages, style)
            check = prints("| Ward ", pages * _ROWS)
            report.compare(f"{style}, pages: {pages}", check, commands.converters(path, "liteparse"))


def _statement(path: Path, pages: int, style: str) -> Path:
    """One table of figures that goes on over all the pages."""
    import pymupdf

    pdf, draw = pymupdf.open(), random.Random(0)
    for _ in range(pages):
        shape = pdf.new_page().new_shape()
        ys = range(150, 150 + _STEP * (_ROWS + 2), _STEP)
        for x, heading in zip(_XS, _HEADINGS, strict=False):
            shape.insert_text((x + 4, ys[0] + 11), heading, fontname="hebo", fontsize=10)
        cells = [(x, y) for y in ys[1:-1] for x in _XS[:-1]]
        for x, y in sorted(cells) if style == "drawn by columns" else cells:
            text = "Ward " * (x == _XS[0]) + f"{draw.randrange(99_999):,}"
            shape.insert_text((x + 4, y + 11), text, fontsize=10)
        if style == "ruled":
            for y in ys:
                shape.draw_line((_XS[0], y), (_XS[-1], y))
            for x in _XS:
                shape.draw_line((x, ys[0]), (x, ys[-1]))
            shape.finish(width=0.5, closePath=False)
        shape.commit()
    pdf.save(path)
    return path
