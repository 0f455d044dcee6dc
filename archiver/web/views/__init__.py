"""One module for each screen. Each asks the API, and fills a template."""
