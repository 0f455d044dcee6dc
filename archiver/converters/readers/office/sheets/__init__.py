"""What the spreadsheet readers share: number formats, and the layout of cells as text and tables."""
