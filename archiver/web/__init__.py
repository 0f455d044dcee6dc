"""`archiver serve`: a read-only view of archives for a browser on the same machine."""
