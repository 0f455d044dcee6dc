"""Every fixed limit, in one place."""

MEGABYTE = 1_000_000
GIGABYTE = 1_000 * MEGABYTE

UNPACKED_BYTES = 2 * GIGABYTE  # all members of one zipped document together
REPEATED_CHARACTERS = 10_000_000  # that the repeated rows and cells of one ODS file may add
WARNINGS = 100  # named for one document
HTML_DEPTH = 1_000
REDIRECTS = 20
SLOWEST_BYTES_PER_SECOND = 1_000
CONVERSION_SECONDS = 600
CONVERSION_MEMORY_BYTES = 4 * GIGABYTE
LONGEST_PAUSE_SECONDS = 900  # a host that asks for more is given up on for this run
ROBOTS_BYTES = 512_000
SITEMAP_BYTES = 100 * MEGABYTE
SITEMAP_FILES = 10_000
LOGIN_PAGES_IN_A_ROW = 10
IN_MEMORY_BYTES = 2 * MEGABYTE  # a larger body or result waits in a temporary file
