"""What is drawn on a page: its text, rules, shapes, images and links."""
