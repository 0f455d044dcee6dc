"""What the list and table writers need from the block writer that calls them."""

from collections.abc import Iterable
from typing import Protocol

from archiver.converters.markdown.anchors import AnchorTable
from archiver.converters.markdown.flow import Content, StyledBlock
from archiver.converters.markdown.inline import InlineWriter
from archiver.converters.markdown.written import Written


class ContentWriter(Protocol):
    anchors: AnchorTable
    inline: InlineWriter

    def contents(self, block: StyledBlock) -> list[Written]: ...
    def write(self, parts: Iterable[Content]) -> list[Written]: ...
