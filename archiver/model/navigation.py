"""What a web page shows of its site's order."""

from dataclasses import dataclass, field
from typing import NamedTuple


class MenuLine(NamedTuple):
    level: int  # it stands beneath the nearest earlier line with a lower one
    url: str  # "" for a caption
    label: str = ""  # of a line that has others beneath it


Menu = list[MenuLine]


@dataclass
class Navigation:
    next: str = ""  # the URL of the page that follows
    bar: list[str] = field(default_factory=list)  # the first links of its `nav` elements
    listed: Menu = field(default_factory=list)  # the pages that its content lists
    sidebars: list[Menu] = field(default_factory=list)  # the menus in which the page itself stands
