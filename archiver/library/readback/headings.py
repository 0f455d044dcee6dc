"""Where in a page a block stands: beneath which headings, and at which anchor."""

from archiver.library.readback import inline
from archiver.library.readback.blocks import Block
from archiver.model import marks


class Headings:
    """Is shown each heading of a page in turn."""

    def __init__(self) -> None:
        self.anchor = ""  # lands on the latest heading
        self._above: dict[int, str] = {}
        self._repeats: dict[str, int] = {}

    @property
    def path(self) -> list[str]:
        """The latest heading, after those above it."""
        return [text for text in self._above.values() if text]

    def enter(self, heading: Block) -> None:
        self._above = {level: above for level, above in self._above.items() if level < heading.level}
        self._above[heading.level] = inline.shown(heading)
        slug = self._unique(marks.slug(inline.plain(heading.text, image="")))
        self.anchor = next(iter(inline.anchors(heading)), slug)

    def _unique(self, stem: str) -> str:
        """Numbered as GitHub does it."""
        slug = stem
        while slug in self._repeats:
            self._repeats[stem] += 1
            slug = f"{stem}-{self._repeats[stem]}"
        self._repeats[slug] = 0
        return slug
