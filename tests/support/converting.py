"""Conversions in one call, without the linker."""

from urllib.parse import unquote

from archiver.converters.conversion import convert
from archiver.converters.document import Source
from archiver.model import marks
from archiver.model.blob import Blob
from archiver.model.settings import ConvertOptions


def draft_of(data, format, url="", name="", **options):
    body = Blob(data.encode() if isinstance(data, str) else data)
    return convert(Source(body, url=url, name=name, options=ConvertOptions(**options)), format)


def markdown_of(data, format, url="", name="", **options):
    """The body, without front matter."""
    draft = draft_of(data, format, url, name, **options)
    return resolved(draft.text.read().decode(), draft.anchors)


def resolved(text, anchors):
    """Marked text with its same-page links landed, and every other target left as it is."""
    targets = (target for target in marks.targets(text, marks.LINK) if target.startswith("#"))
    ids = {target: marks.anchor_name(unquote(target[1:])) for target in targets}

    def destination(kind, target):
        name = ids.get(target)
        return f"#{anchors[name] or name}" if name in anchors else target

    return marks.resolve(text, destination, set(ids.values()))
