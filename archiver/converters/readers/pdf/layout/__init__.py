"""Turns a page's content into paragraphs, headings, listings, figures and notes, in reading order."""
