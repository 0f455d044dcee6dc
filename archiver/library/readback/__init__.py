"""Reading an archive back from its visible files, for search, export and status. Nothing here writes."""
