"""Records from pages: recipes, the router, selector learning and model extraction."""
