"""What a refresh can find of a saved page, and when those findings mean that the site has collapsed."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

_FEWEST_TO_HOLD = 3


class Finding(StrEnum):
    SOUND = auto()
    REWRITTEN = auto()  # much of its text is new, as on a news page
    FAILED = auto()  # there was no answer to judge
    GONE = auto()
    REDIRECTED = auto()  # it leads to other content
    SHORTENED = auto()  # it has lost most of its text
    NOTICE = auto()  # it gives an error page, or nearly the same text as pages that it differed from


DAMAGE = (Finding.NOTICE, Finding.GONE, Finding.REDIRECTED, Finding.SHORTENED)


@dataclass(frozen=True)
class Tally:
    counts: Mapping[str, int]

    def __getitem__(self, finding: Finding) -> int:
        return self.counts.get(finding, 0)

    @property
    def answered(self) -> int:
        return sum(self.counts.values()) - self[Finding.FAILED]

    @property
    def damaged(self) -> int:
        return sum(self[finding] for finding in DAMAGE)

    @property
    def is_suspect(self) -> bool:
        """Whether most pages so far may be damaged. One alone cannot be told from an honest change."""
        return 2 * (self.damaged + self[Finding.REWRITTEN]) > self.answered

    @property
    def is_too_early(self) -> bool:
        """Whether a run that stops here had better publish nothing until it is resumed."""
        return 2 * self.damaged > self.answered or (self.is_suspect and self.answered < _FEWEST_TO_HOLD)

    @property
    def has_collapsed(self) -> bool:
        """Over half of the pages that answered are damaged, and too many for that to be chance."""
        is_enough = (
            self.damaged + self[Finding.FAILED] >= _FEWEST_TO_HOLD or self.damaged == self.answered == 2
        )
        return is_enough and 2 * self.damaged > self.answered
