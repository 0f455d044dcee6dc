"""Tables, each in a box that scrolls sideways."""

from itertools import islice, zip_longest

from lxml.html import HtmlElement
from lxml.html import builder as tags

_ROWS_MEASURED = 30
# A browser makes every column of a wide table as narrow as its longest word. These set a least width.
_WIDTH_CLASSES = ((50, "long"), (20, "medium"), (8, "short"))


def wrap(table: HtmlElement) -> None:
    for cell in table.findall("*/tr/*[@style]"):
        cell.set("align", cell.attrib.pop("style").partition(":")[2].strip(" ;"))
    head = table.find("thead")
    if head is not None and not head.xpath("normalize-space() or .//th/*"):
        table.remove(head)  # Markdown has no table without a header, so it is written empty
    for column in zip_longest(*islice(table.iterfind("*/tr"), _ROWS_MEASURED)):
        cells = (cell for cell in column if cell is not None)
        length, longest = max(((len(cell.text_content()), cell) for cell in cells), key=lambda pair: pair[0])
        if name := next((name for least, name in _WIDTH_CLASSES if length >= least), ""):
            longest.set("class", name)
    box = tags.DIV(tags.CLASS("table"), tabindex="0")
    if direction := table.get("dir"):
        box.set("dir", direction)
    box.tail, table.tail = table.tail, None
    table.addprevious(box)
    box.append(table)
