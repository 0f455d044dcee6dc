"""Links and images: those of the archive stay, and nothing is loaded from anywhere else."""

import re
from typing import Protocol

from lxml.html import HtmlElement

REMOTE_IMAGE = "remote-image"
_LOCAL = re.compile(r"((?:files/)?[\w-]+\.\w+|)(?:#(.*))?")
_SAVED_IMAGE = re.compile(r"files/[\w-]+\.\w+(?:#.*)?|data:image/.*", re.DOTALL)
# The sanitiser has left only harmless schemes, and `data:` for images.
_OUTSIDE = re.compile(r"https?://|(?!data:|https?:)[a-z]+:", re.IGNORECASE).match


class Targets(Protocol):
    def href(self, file: str, fragment: str) -> str:
        """The relative URL that lands on an anchor in a file of the archive; "" is this page."""

    def image_size(self, file: str) -> tuple[int, int] | None: ...


def resolve(root: HtmlElement, targets: Targets) -> None:
    for link in root.iter("a"):
        if (href := link.get("href")) is None:
            continue
        if local := _LOCAL.fullmatch(href):
            if local[2] and (landing := targets.href(local[1], local[2])) != href:
                link.set("href", landing)
        elif _OUTSIDE(href):
            link.attrib.update({"class": "outside", "rel": "external noreferrer"})
        else:
            del link.attrib["href"]
    for image in root.findall(".//img"):
        source = image.get("src", "")
        if not _SAVED_IMAGE.fullmatch(source):
            _replace_with_link(image)
        elif not {"width", "height"} & set(image.attrib) and (size := targets.image_size(source)):
            # With its room reserved, the text does not move when it arrives.
            image.attrib.update({"width": str(size[0]), "height": str(size[1])})


def _replace_with_link(image: HtmlElement) -> None:
    source, description = image.get("src", ""), image.get("alt", "").strip()
    image.attrib.clear()
    image.attrib.update({"class": REMOTE_IMAGE, "title": "This image is not in the archive"})
    image.tag, image.text = "span", description or "Image"
    if _OUTSIDE(source) and next(image.iterancestors("a"), None) is None:
        image.tag = "a"
        image.attrib.update({"href": source, "rel": "external noreferrer"})
