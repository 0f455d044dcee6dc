"""What a page needs to know of the files that it links to or shows."""

from urllib.parse import unquote

from archiver.api.reading import ArchiveReader
from archiver.web.parts import LARGEST_WHOLE_BYTES, Parts

_IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


class ArchiveTargets:
    """For one request. Of a page in parts, it is told which of them is shown."""

    def __init__(self, reader: ArchiveReader, parts: Parts | None = None, number: int = 1) -> None:
        self._reader, self._parts, self._number = reader, parts, number
        self._is_in_parts: dict[str, bool] = {}

    def href(self, file: str, fragment: str) -> str:
        """A browser keeps the fragment to itself, so a link into a page in parts has it in the query too."""
        if not fragment:
            return file
        if not file:
            holder = self._parts and self._parts.number_of(unquote(fragment))
            return f"?part={holder}#{fragment}" if holder and holder != self._number else f"#{fragment}"
        if file not in self._is_in_parts:
            path = self._reader.file(file) if file.endswith(".md") else None
            self._is_in_parts[file] = bool(path and path.stat().st_size > LARGEST_WHOLE_BYTES)
        query = "?at=" + fragment.replace("&", "%26").replace("+", "%2B") if self._is_in_parts[file] else ""
        return f"{file}{query}#{fragment}"

    def image_size(self, file: str) -> tuple[int, int] | None:
        if file.endswith(".svg") or not (path := self._reader.file(file)):
            return None
        from PIL import Image

        try:
            with Image.open(path, formats=_IMAGE_FORMATS) as image:
                return image.size
        except (OSError, ValueError, Image.DecompressionBombError):
            return None
