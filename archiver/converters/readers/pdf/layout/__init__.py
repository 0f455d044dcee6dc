"""What the things on a page mean, and the order in which they are read."""
