"""A response's body as text."""

from archiver.fetch import Response


def text_of(response: Response, size: int = -1) -> str:
    """All of it, or what its first `size` bytes hold."""
    from w3lib.encoding import html_to_unicode

    content = response.body.read(size).removesuffix(b"<meta")  # w3lib panics on that ending
    return html_to_unicode(response.headers.get("content-type"), content)[1]
