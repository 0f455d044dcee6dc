"""Turn a website, with its PDFs and Office files, into a folder of Markdown."""
