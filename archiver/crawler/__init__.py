"""What to fetch, when, and how."""
