"""OpenDocument: text documents, presentations, and what spreadsheets share with them."""
