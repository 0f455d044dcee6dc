"""The public functions. They wire the layers together, and every front end calls only them."""
