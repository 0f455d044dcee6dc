"""What word processors and slide programs have in common.

They all store flat paragraphs of formatted runs, and leave lists, quotations and code to be told
from styles and indents. A reader describes its file in those terms (`model`), and `layout` makes
the Document's blocks of that.
"""
