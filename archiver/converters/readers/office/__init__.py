"""The formats of word processors, spreadsheets and slide programs, and what their readers share."""
