"""What a conversion gives back: plain data that can cross between processes."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from archiver.model.blob import Blob
from archiver.model.navigation import Navigation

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


class LinkKind(StrEnum):
    """What the page that has a link shows of where it leads."""

    PLAIN = ""
    STATIC = "static"  # the link is on a static site, whose paths give no commands
    ARTICLE = "article"  # a page that people write, by the platform's rules
    UPLOAD = "upload"  # a file that belongs to the pages, wherever on the host it is
    TOOL = "tool"  # a page that the software writes, such as an editor or a history
    COPY = "copy"  # likely another form of a page, such as its Markdown
    FORM = "form"  # a script sends it with another method than GET
    CONFIRMED = "confirmed"  # a script first asks "Are you sure?"
    TOKEN = "token"  # it carries the anti-forgery token of its page


class Link(NamedTuple):
    """A link for the crawler to follow."""

    url: str  # absolute, without its fragment
    text: str = ""
    download: bool = False
    kind: str = LinkKind.PLAIN
    nofollow: bool = False  # noted only for a URL with a query


@dataclass
class Signals:
    """What a page tells the crawler."""

    noindex: bool = False
    nofollow: bool = False
    needs_render: bool = False  # an empty shell that scripts would fill
    login_form: bool = False  # asking for a password is the page's main business
    refresh_to: str = ""  # the page does nothing but forward to this URL
    platform: str = ""  # the name of the platform or the generator that wrote it
    is_static: bool = False  # a generator of static sites did
    login_required: bool = False  # it is a notice in place of a protected page
    not_found: bool = False  # it is a notice in place of a missing page
    same_as: str = ""  # the platform's usual URL for this page, if that is another
    home: str = ""  # the folder that holds all of the platform's pages, as a URL
    page_lists: list[str] = field(default_factory=list)  # the URLs of the platform's lists of its pages
    is_recognised: bool = False  # some of its text is from OCR
    lacks_ocr: bool = False  # some of it needs OCR, and none was installed
    other_description: str = ""  # the page's second description, for when its first is the whole site's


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
    navigation: Navigation = field(default_factory=Navigation)
