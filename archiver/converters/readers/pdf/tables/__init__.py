"""Tables: found by their rules, their tags or their alignment, or else by the layout model; then cut
into cells.
"""

from archiver.converters.readers.pdf.tables.cells import block_of
from archiver.converters.readers.pdf.tables.regions import take_unruled
from archiver.converters.readers.pdf.tables.ruled import take_ruled

__all__ = ["block_of", "take_ruled", "take_unruled"]
