"""What a conversion gives back: plain data that can cross between processes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from archiver.model.blob import Blob

IMAGE_TYPES = frozenset(("png", "jpg", "gif", "webp", "avif", "svg", "bmp", "ico", "tif", "heic", "jxl"))


@dataclass
class Metadata:
    """What the source says about itself. A value that it does not give stays empty."""

    title: str = ""
    author: str = ""
    date: str = ""  # YYYY-MM-DD
    description: str = ""
    language: str = ""
    version: str = ""  # of the product that a manual describes


class Link(NamedTuple):
    """A link for the crawler to follow."""

    url: str  # absolute, without its fragment
    text: str = ""
    download: bool = False


@dataclass
class Signals:
    """What a web page tells the crawler."""

    noindex: bool = False
    nofollow: bool = False
    needs_render: bool = False  # an empty shell that scripts would fill
    login_form: bool = False  # asking for a password is the page's main business
    refresh_to: str = ""  # the page does nothing but forward to this URL


@dataclass
class Draft:
    """A converted page whose link targets and anchors are still marks: see `marks`."""

    metadata: Metadata
    text: Blob  # UTF-8, without front matter
    anchors: dict[str, str]  # each id, with its heading's slug, or "" where it needs an <a id>
    targets: list[str]  # the text's links, as they stand in their marks
    images: list[str]  # likewise, less the embedded ones
    links: list[Link] = field(default_factory=list)  # also those of the navigation
    assets: dict[str, Blob] = field(default_factory=dict)  # embedded images, by name
    warnings: list[str] = field(default_factory=list)  # parts that could not be read
    signals: Signals = field(default_factory=Signals)
