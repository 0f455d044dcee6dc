"""Small PDFs, with each line at a given place."""

from archiver.converters.readers.pdf.backend import pymupdf
from tests.support.converting import markdown_of

REGULAR, BOLD, ITALIC, MONO = "helv", "hebo", "heit", "cour"
PROSE = (
    "The volunteers walked along the river from early spring until the first frost and",
    "wrote down every nest that they could see from the towpath or from one of the",
    "three bridges in the valley.",
)
PARAGRAPH = " ".join(PROSE)


class Pdf:
    def __init__(self):
        self.file = pymupdf.open()
        self.turn_page()

    def turn_page(self):
        self.page = self.file.new_page()
        return self

    def line(self, y, *parts, x=72, size=10, font=REGULAR):
        """Each part is a text, or a text with its font and optionally its size and rise."""
        for part in parts:
            text, face, height, rise = (
                (*part, size, 0)[:4] if isinstance(part, tuple) else (part, font, size, 0)
            )
            self.page.insert_text((x, y - rise), text, fontname=face, fontsize=height)
            x += pymupdf.Font(face).text_length(text, height)
        return self

    def lines(self, y, *texts, x=72, size=10, font=REGULAR):
        for index, text in enumerate(texts):
            self.line(y + 1.2 * size * index, text, x=x, size=size, font=font)
        return self

    def prose(self, y):
        return self.lines(y, *PROSE)

    def table(self, y, xs, rows, step=16, header=BOLD):
        """A cell that is a list wraps. Returns the y above each row, and under the last."""
        edges = [y]
        for index, row in enumerate(rows):
            cells = [cell if isinstance(cell, list) else [cell] for cell in row]
            for x, cell in zip(xs, cells, strict=False):
                self.lines(edges[-1] + 11, *cell, x=x + 4, font=REGULAR if index else header)
            edges.append(edges[-1] + step + 12 * (max(map(len, cells)) - 1))
        return edges

    def rules(self, xs, ys, down=True):
        for y in ys:
            self.page.draw_line((xs[0], y), (xs[-1], y), width=0.5)
        for x in xs if down else ():
            self.page.draw_line((x, ys[0]), (x, ys[-1]), width=0.5)
        return self

    @property
    def data(self):
        return self.file.tobytes()

    def markdown(self, **options):
        return markdown_of(self.data, "pdf", **options)
