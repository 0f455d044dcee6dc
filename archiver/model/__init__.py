"""Plain data and small pure helpers that every layer shares: options, URLs, errors and limits."""
