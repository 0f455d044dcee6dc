"""What a page needs to know of the files that it links to or shows."""

import re
from urllib.parse import unquote, urlencode

from archiver.api.reading import ArchiveReader
from archiver.web.parts import Parts, is_in_parts

_IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_WORD = re.compile(r"[^\W_]+")


class ArchiveTargets:
    """For one request. Of a page in parts, it is told which of them is shown."""

    def __init__(self, reader: ArchiveReader, parts: Parts | None = None, number: int = 1) -> None:
        self._reader, self._parts, self._number = reader, parts, number
        self._is_in_parts: dict[str, bool] = {}

    def href(self, file: str, fragment: str, passage: str = "") -> str:
        """A browser keeps the fragment to itself, so a link into a page in parts has it in the query too.

        A section may fill many parts. The words of a `passage` in it then choose among them.
        """
        if not file:
            holder = self._parts and self._parts.number_of(unquote(fragment))
            return f"?part={holder}#{fragment}" if holder and holder != self._number else f"#{fragment}"
        if file not in self._is_in_parts:
            page, path = self._reader.listing().by_file(file), self._reader.file(file)
            self._is_in_parts[file] = bool(page and path and is_in_parts(page, path))
        if self._is_in_parts[file]:
            file += "?" + urlencode({"at": unquote(fragment), "with": " ".join(_WORD.findall(passage))})
        return f"{file}#{fragment}" if fragment else file

    def image_size(self, file: str) -> tuple[int, int] | None:
        if file.endswith(".svg") or not (path := self._reader.file(file)):
            return None
        from PIL import Image

        try:
            with Image.open(path, formats=_IMAGE_FORMATS) as image:
                return image.size
        except (OSError, ValueError, Image.DecompressionBombError):
            return None
