import io
import re
import zipfile

import pytest

from archiver.model.errors import ConversionError
from archiver.model.page import Metadata
from tests.support.converting import draft_of, markdown_of

CONTAINER = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
    <rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/>
    </rootfiles></container>"""
PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" xmlns:opf="http://www.idpf.org/2007/opf">
    <metadata xmlns:dc="http://purl.org/dc/elements/1.1/">{}</metadata>
    <manifest>{}</manifest><spine toc="absent"><!-- in order -->{}</spine></package>"""
MEDIA_TYPES = {"xhtml": "application/xhtml+xml", "png": "image/png", "css": "text/css"}


def book(files, spine=None, metadata="", more=None):
    """A file whose content is None is listed, but missing."""
    items = [
        f'<item id="{name}" href="{name}" media-type="{MEDIA_TYPES[re.split("[.#]", name)[1]]}"/>'
        for name in files
    ]
    order = [f'<itemref idref="{name}"/>' for name in spine or files if ".xhtml" in name]
    members = {
        "META-INF/container.xml": CONTAINER,
        "book/package.opf": PACKAGE.format(metadata, "".join(items), "".join(order)),
        **{f"book/{name.replace('%20', ' ')}": content for name, content in files.items()},
        **(more or {}),
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)
    return data.getvalue()


def encryption(path):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{path}"/></encryption>'}


def test_chapters_come_in_the_order_of_the_spine():
    files = {"b.xhtml": "<title/><p>Second</p>", "a%20a.xhtml": "<pre> First</pre>"}
    assert markdown_of(book(files, ["a%20a.xhtml", "b.xhtml"]), "epub") == "```\n First\n```\n\nSecond\n"


def test_pages_outside_the_spine_and_the_details_of_the_book_come_last():
    nav = '<nav epub:type="toc"><a href="a.xhtml">Start</a></nav>'
    nav += '<nav epub:type="page-list"><a href="a.xhtml">1</a></nav>'
    files = {"nav.xhtml": nav, "a.xhtml": "<h1>A</h1>", "lost.xhtml": None}
    details = "<dc:publisher>Marsh Press</dc:publisher><dc:identifier>urn:isbn:1</dc:identifier>"
    assert markdown_of(book(files, ["a.xhtml"], details), "epub") == (
        "# A\n\n[Start](#a)\n\n---\n\n- Publisher: Marsh Press\n- Identifier: urn:isbn:1\n"
    )


def test_a_spine_that_lists_the_sections_of_a_file_gives_it_once():
    data = book({"a.xhtml": "<p>One</p>", "a.xhtml#x": None})
    assert (markdown_of(data, "epub"), draft_of(data, "epub").warnings) == ("One\n", [])


def test_links_land_in_the_right_chapter_though_ids_repeat():
    links = '<a href="../b.xhtml#x">1</a> <a href="#x">2</a> <a href="../b.xhtml#no">3</a>'
    links += ' <a href="no.xhtml">4</a>'
    files = {"t/a.xhtml": f'<h1 id="x">A</h1>{links}', "b.xhtml": '<h1>B</h1><h2 id="x">C</h2>'}
    assert markdown_of(book(files), "epub") == "# A\n\n[1](#c) [2](#a) [3](#b) 4\n\n# B\n\n## C\n"


def test_notes_are_found_in_other_files_even_outside_the_spine():
    files = {
        "a.xhtml": '<p>Text<a epub:type="noteref" id="r" href="n.xhtml#n">1</a></p>',
        "n.xhtml": '<aside epub:type="footnote" id="n"><p>Note. <a href="a.xhtml#r">↩</a></p></aside>',
    }
    assert markdown_of(book(files, ["a.xhtml"]), "epub") == "Text[^1]\n\n[^1]: Note.\n"


def test_images_become_assets_whatever_the_case_of_their_names():
    page = '<svg><image xlink:href="../P.png"/></svg><p><img src="../p.png" alt="Nest"/></p>'
    data = book({"t/a.xhtml": page, "p.png": b"picture"})
    ((name, blob),) = draft_of(data, "epub").assets.items()
    assert blob.read() == b"picture"
    assert markdown_of(data, "epub") == f"![](asset:{name})\n\n![Nest](asset:{name})\n"


def test_a_missing_image_or_chapter_is_named_and_the_rest_is_kept():
    data = book({"a.xhtml": '<p>A <img src="p.png" alt="nest"/></p>', "p.png": None, "b.xhtml": None})
    assert markdown_of(data, "epub") == "A nest\n"
    assert draft_of(data, "epub").warnings == [
        "image book/p.png is left out: the file is damaged: book/p.png is missing",
        "chapter book/b.xhtml is left out: the file is damaged: book/b.xhtml is missing",
    ]


def test_emphasis_may_come_from_the_style_sheet_and_page_numbers_go():
    page = '<p><span class="c2">Ardea</span> <span epub:type="pagebreak">7</span>flies</p>'
    files = {"a.xhtml": page, "s.css": "p { margin: 0 }\n.c2 { font-style: italic }"}
    assert markdown_of(book(files), "epub") == "*Ardea* flies\n"


def test_the_package_gives_the_metadata_and_a_title_that_the_text_lacks():
    metadata = """<dc:title>Reeds &amp; Mud</dc:title><dc:language>en</dc:language>
        <dc:creator>Ann Example</dc:creator><dc:creator opf:role="ill">Bo Sample</dc:creator>
        <dc:date opf:event="modification">2020-01-01</dc:date><dc:date>2019-06-22T15:01:38Z</dc:date>
        <dc:description>&lt;p&gt;On herons.&lt;/p&gt;</dc:description>"""
    data = book({"a.xhtml": "<p>Text</p>"}, metadata=metadata)
    assert draft_of(data, "epub").metadata == Metadata(
        "Reeds & Mud", "Ann Example", "2019-06-22", "On herons.", "en"
    )
    assert markdown_of(data, "epub") == "# Reeds & Mud\n\nText\n"


def test_obfuscated_fonts_are_no_obstacle():
    assert markdown_of(book({"a.xhtml": "Text"}, more=encryption("book/font.otf")), "epub") == "Text\n"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (book({"a.xhtml": "\x8f"}, more=encryption("book/a.xhtml")), "the book is protected by DRM"),
        (book({"a.xhtml": None}), "none of the book's chapters can be read"),
        (book({}, more={"book/package.opf": None}), "the book's package (.opf) is missing"),
        (book({}, more={"book/package.opf": "<package/>"}), "does not list the book's chapters"),
        (book({"a.xhtml": "Text"})[:-40], "truncated"),
    ],
    ids=["drm", "no chapters", "no package", "empty package", "truncated"],
)
def test_an_unreadable_book_says_why(data, message):
    with pytest.raises(ConversionError, match=re.escape(message)):
        draft_of(data, "epub")


def test_a_later_rule_changes_only_what_it_names_and_a_number_in_the_margin_stands_apart():
    page = '<p><span class="a">Ardea</span> <span class="b">flies</span><span class="n">10</span></p>'
    first = ".a { font-style: italic } .b { font-style: italic } .n { float: right }"
    files = {"a.xhtml": page, "s.css": first, "t.css": ".a { color: red } .b { font-style: normal }"}
    assert markdown_of(book(files), "epub") == "*Ardea* flies 10\n"


def test_the_parts_of_a_drawing_still_find_each_other():
    parts = '<path id="arrow"></path><use href="#arrow"></use><text>north</text>'
    (drawing,) = draft_of(book({"a.xhtml": f"<svg>{parts}</svg>"}), "epub").assets.values()
    assert re.sub("</?svg[^>]*>", "", drawing.read().decode()) == parts


def test_a_sound_is_named_as_not_saved():
    draft = draft_of(book({"a.xhtml": '<p>Listen</p><audio src="call.mp3"></audio>'}), "epub")
    assert draft.warnings == ["call.mp3 is left out: embedded media are not saved"]
