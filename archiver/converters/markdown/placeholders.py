"""The markup of one paragraph, kept apart from its text until that is escaped."""

from archiver.converters.markdown import emphasis
from archiver.converters.markdown.escaping import LINK_END, LINK_START, MARKUP, NOTE
from archiver.converters.markdown.flow import Styles, TextRun, TextStyle
from archiver.model import marks


class Placeholders:
    def __init__(self) -> None:
        self.items: list[str] = []  # one for each placeholder in the text
        self._opened: dict[TextStyle, int] = {}  # outermost first, each with the place of its opening item
        self._spans: list[emphasis.Emphasis] = []

    def close(self, wanted: Styles) -> str:
        """Close styles until only wanted ones are open. Returns their placeholders."""
        placeholders = ""
        while not wanted.issuperset(self._opened):
            style, start = self._opened.popitem()
            if style.tag in emphasis.DELIMITER:
                self._spans.append(emphasis.Emphasis(2 * start + 1, 2 * len(self.items) + 1, style.tag))
            self.items.append(closing(style))
            placeholders += LINK_END if style.href else MARKUP
        return placeholders

    def open(self, wanted: Styles, runs: list[TextRun], place: int) -> str:
        """Open what the run at `place` lacks. Returns the placeholders."""
        placeholders = ""
        lacking = wanted.difference(self._opened)
        for style in _outermost_first(lacking, runs, place) if len(lacking) > 1 else lacking:
            self._opened[style] = len(self.items)
            self.items.append(_opening(style))
            placeholders += LINK_START if style.href else MARKUP
        return placeholders

    def delimiters(self) -> str:
        """What a delimiter in the text could pair with: code and math can end inside other markup."""
        return "".join([item if "`" in item or "$" in item else item[0] for item in self.items]).replace(
            "_", ""
        )

    def fill(self, text: str) -> str:
        pieces = [""] * (2 * len(self.items) + 1)
        text = text.replace(LINK_START, MARKUP).replace(LINK_END, MARKUP).replace(NOTE, MARKUP)
        pieces[::2], pieces[1::2] = text.split(MARKUP), self.items
        if self._spans:
            emphasis.replace_broken(pieces, self._spans)
        return "".join(pieces)


def _outermost_first(styles: Styles, runs: list[TextRun], place: int) -> list[TextStyle]:
    """The longest lasting style goes outside, so that it need not be closed and opened again."""
    ended: list[TextStyle] = []
    for index in range(place + 1, len(runs)):
        if len(styles) < 2:
            break
        if runs[index][1].strip():
            ended += sorted(styles - runs[index][2], reverse=True)
            styles &= runs[index][2]
    return sorted(styles) + ended[::-1]


def _opening(style: TextStyle) -> str:
    return "[" if style.href else emphasis.DELIMITER.get(style.tag) or f"<{style.tag}>"


def closing(style: TextStyle) -> str:
    if style.href:
        return f"]({marks.link(style.href)})"
    return emphasis.DELIMITER.get(style.tag) or f"</{style.tag}>"
