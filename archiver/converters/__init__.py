"""Bytes to Markdown: sniff the format, read it into a Document, write that."""
