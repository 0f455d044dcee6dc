"""Where the stages meet. The commands and the Python API are thin over this."""
