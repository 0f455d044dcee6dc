"""OCR: from the image of a page to the same content that other pages give the layout stages."""
