"""Reading an archive: its pages and sections, search, export and status."""
