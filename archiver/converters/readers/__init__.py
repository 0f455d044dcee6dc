"""One reader for each format: bytes in, a Document out."""
