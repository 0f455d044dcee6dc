"""Document to Markdown: the only code that writes Markdown."""

from archiver.converters.markdown.writer import write

__all__ = ["write"]
