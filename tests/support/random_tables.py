"""Tables of numbers as reports set them, each drawn from a seed, with the Markdown that it should give."""

import random
from itertools import pairwise

from archiver.converters.readers.pdf.backend import pymupdf
from tests.support.pdfs import BOLD, REGULAR, Pdf

RULES = ("grid", "cell outlines", "three rules", "every row", "columns", "stripes", "none")
LABELS = [
    *("Herons", "Little egrets", "Bitterns", "Mute swans", "Coots", "Marsh harriers", "Kingfishers"),
    *("Water rails", "Under 5 km", "Other birds", "Birds that were heard|but never seen"),
]
HEADINGS = ["Nests", "Eggs", "Young", "Share", "Change", "Pairs|seen", "Mean|weight", "Margin of|error"]
GROUPS = [["2023", "2024", "2025"], ["Upper river", "Lower river", "Estuary"]]
FORMATS = ["{:,.0f}", "{:.1f}", "{:.2f}", "{:.1f}%", "({:,.0f})"]


class RandomTable:
    def __init__(self, seed):
        self.random = chance = random.Random(seed)
        self.rules, self.size = chance.choice(RULES), chance.choice([7, 8, 9])
        self.step = self.size * chance.choice([1.3, 1.6, 2])
        self.align, self.heading_align = chance.choice([(1, 1), (1, 0.5), (0.5, 0.5), (0, 0), (1, 0)])
        self.has_leaders, self.has_signs, self.by_columns = (chance.random() < 0.25 for _ in range(3))
        self.has_signs &= self.align == 1
        self.groups = chance.choice(GROUPS)[: chance.choice([0, 0, 2, 3])]
        headings = chance.sample(HEADINGS, chance.randint(2, 6 // len(self.groups) if self.groups else 6))
        self.span, self.headings = len(headings), headings * (len(self.groups) or 1)
        self.corner = chance.choice(["", "Species"])
        width = self.size * chance.choice([6, 7])
        self.xs = [
            60 + 14 * self.size * bool(n) + width * max(n - 1, 0) for n in range(len(self.headings) + 2)
        ]
        self.rows = self._rows()
        self.texts = []

    def _rows(self):
        chance, rows = self.random, []
        formats = [chance.choice(FORMATS) for _ in self.headings]
        gaps, has_sections = chance.choice([0, 0, 0.25]), chance.random() < 0.3
        for index, label in enumerate(chance.sample(LABELS, chance.randint(4, 9))):
            if has_sections and index % 3 == 0:
                rows.append([f"**Zone {'ABC'[index // 3]}**", *[""] * len(formats)])
            values = [form.format(chance.uniform(1, 10 ** chance.randint(1, 4))) for form in formats]
            kept = chance.randrange(len(values))
            values = [
                v if not index or n == kept or chance.random() > gaps else "" for n, v in enumerate(values)
            ]
            rows.append([label, *(f"${v}" if self.has_signs and not index else v for v in values)])
        return rows

    @property
    def markdown(self):
        over = [f"{group}<br>" for group in self.groups for _ in range(self.span)] or [""] * self.span
        header = [self.corner, *(group + name for group, name in zip(over, self.headings, strict=True))]
        rows = [header, ["---"] * len(header), *self.rows]
        return "".join(f"| {' | '.join(cell.replace('|', ' ') for cell in row)} |\n" for row in rows)

    def pdf(self):
        pdf, top = Pdf().prose(130), 180
        ys = [top + self.step * bool(self.groups)]
        for index, name in enumerate(self.groups):
            self._put(1 + index * self.span, top, name, BOLD, 0.5, self.span)
        for number, row in enumerate([[self.corner, *self.headings], *self.rows]):
            lines = max(cell.count("|") for cell in row)
            for column, cell in enumerate(row):
                for index, text in enumerate(cell.split("|"), lines - cell.count("|")):
                    self._cell(number, column, ys[-1] + 1.15 * self.size * index, text, index == lines)
            ys.append(ys[-1] + self.step + 1.15 * self.size * lines)
        self._rule(pdf, top, ys)
        writer = pymupdf.TextWriter(pdf.page.rect)
        for _, point, text, font in sorted(self.texts, key=lambda text: text[0] * self.by_columns):
            writer.append(point, text, _FONTS[font], self.size)
        writer.write_text(pdf.page)
        return pdf.prose(ys[-1] + 36)

    def _cell(self, row, column, y, text, is_last_line):
        if not row:
            self._put(column, y, text, BOLD, self.heading_align * bool(column))
        elif text.startswith("**"):
            self._put(column, y, text.strip("*"), BOLD, 0)
        elif not column:
            room = self.xs[1] - self.xs[0] - 8 - _FONTS[REGULAR].text_length(text, self.size)
            dots = int(room / (0.556 * self.size)) * (self.has_leaders and is_last_line)
            self._put(column, y, text + " ." * dots, REGULAR, 0)
        else:
            self._put(column, y, "$" * text.startswith("$"), REGULAR, 0)
            self._put(column, y, text.lstrip("$"), REGULAR, self.align)

    def _put(self, column, top, text, font, align, span=1):
        left, right = self.xs[column] + 3, self.xs[column + span] - 3
        x = left + align * (right - left - _FONTS[font].text_length(text, self.size))
        if text:
            self.texts.append((column, (x, top + self.step / 2 + 0.3 * self.size), text, font))

    def _rule(self, pdf, top, ys):
        xs, page = self.xs, pdf.page
        starts = xs[1 : -1 : self.span] if self.groups else []
        width = self.span * (xs[2] - xs[1])
        if self.rules == "cell outlines":
            cells = [(a, b, c, d) for b, d in pairwise(ys) for a, c in pairwise(xs)]
            for cell in cells + [(x, top, x + width, ys[0]) for x in starts]:
                page.draw_rect(cell, width=0.5)
        elif self.rules == "stripes":
            for above, below in zip(ys[1::2], ys[2::2], strict=False):
                page.draw_rect((xs[0], above, xs[-1], below), color=None, fill=(0.9, 0.9, 0.9))
        elif self.rules != "none":
            is_boxed, is_full = self.rules in ("grid", "columns"), self.rules in ("grid", "every row")
            pdf.rules(xs, [top, *(ys[1:] if is_full else [ys[1], ys[-1]])], down=False)
            for x in xs if is_boxed else ():
                page.draw_line((x, top if x in (xs[0], *starts, xs[-1]) else ys[0]), (x, ys[-1]), width=0.5)
            for x in starts if is_boxed or self.random.random() < 0.5 else ():
                page.draw_line(
                    (x + 3 * (not is_boxed), ys[0]), (x + width - 3 * (not is_boxed), ys[0]), width=0.5
                )


_FONTS = {name: pymupdf.Font(name) for name in (REGULAR, BOLD)}
