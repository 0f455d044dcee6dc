"""Word, PowerPoint and OpenDocument files, made from the XML that a test is about."""

from pathlib import Path

from tests.support.containers import zipped

FIXTURES = Path(__file__).parents[2] / "fixtures" / "office"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
PNG_SRC = "asset:d6bfb65da26d.png"

_OPENXML = "http://schemas.openxmlformats.org"
_OOXML_NAMESPACES = {
    "w": f"{_OPENXML}/wordprocessingml/2006/main",
    "p": f"{_OPENXML}/presentationml/2006/main",
    "a": f"{_OPENXML}/drawingml/2006/main",
    "c": f"{_OPENXML}/drawingml/2006/chart",
    "dgm": f"{_OPENXML}/drawingml/2006/diagram",
    "wp": f"{_OPENXML}/drawingml/2006/wordprocessingDrawing",
    "m": f"{_OPENXML}/officeDocument/2006/math",
    "r": f"{_OPENXML}/officeDocument/2006/relationships",
    "mc": f"{_OPENXML}/markup-compatibility/2006",
    "cx": "http://schemas.microsoft.com/office/drawing/2014/chartex",
    "v": "urn:schemas-microsoft-com:vml",
}
_OASIS = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0".format
_ODF_NAMESPACES = {
    **{name: _OASIS(name) for name in ["office", "text", "table", "style", "chart", "presentation", "form"]},
    "draw": _OASIS("drawing"),
    "fo": _OASIS("xsl-fo-compatible"),
    "svg": _OASIS("svg-compatible"),
    "xlink": "http://www.w3.org/1999/xlink",
}
WORD_DOCUMENT = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
PRESENTATION = "application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"


def xml(tag, content="", attributes="", namespaces=_OOXML_NAMESPACES):
    declarations = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in namespaces.items())
    return f"<{tag} {declarations} {attributes}>{content}</{tag}>"


def odf_xml(tag, content):
    return xml(tag, content, namespaces=_ODF_NAMESPACES)


def docx(body, content_type=WORD_DOCUMENT, links=None, **parts):
    """Each part's keyword is its relationship's id and kind. Its value is XML, or a file name and bytes."""
    members = {"word/document.xml": xml("w:document", f"<w:body>{body}</w:body>")}
    members |= _related("word", "document.xml", parts, links)
    return _package("word/document.xml", content_type, members)


def pptx(*slides, content_type=PRESENTATION, attributes="", **parts):
    """Each slide is its shapes. The parts, given as for `docx`, belong to every slide."""
    ids = "".join(f'<p:sldId r:id="slide{number}"/>' for number in range(len(slides)))
    members = {"ppt/presentation.xml": xml("p:presentation", f"<p:sldIdLst>{ids}</p:sldIdLst>")}
    ties = [(f"slide{number}", "slide", f"slide{number}.xml") for number in range(len(slides))]
    members["ppt/_rels/presentation.xml.rels"] = _relationships(ties)
    for number, shapes in enumerate(slides):
        members[f"ppt/slide{number}.xml"] = slide_xml("p:sld", shapes, attributes)
        members |= _related("ppt", f"slide{number}.xml", parts, None, ties)
    return _package("ppt/presentation.xml", content_type, members)


def slide_xml(tag, shapes, attributes=""):
    return xml(tag, f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>", attributes)


def odf(body, styles="", kind="text", **members):
    content = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    content += f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped({"content.xml": odf_xml("office:document-content", content), **members})


def _related(folder, owner, parts, links, ties=()):
    files = {kind: part if isinstance(part, tuple) else (f"{kind}.xml", part) for kind, part in parts.items()}
    ties = [*ties, *((kind, kind, name) for kind, (name, _) in files.items())]
    ties += [(name, "hyperlink", target) for name, target in (links or {}).items()]
    members = {f"{folder}/{name}": data for name, data in files.values()}
    return members | {f"{folder}/_rels/{owner}.rels": _relationships(ties)}


def _relationships(ties):
    entries = "".join(
        f'<Relationship Id="{name}" Type="{_OOXML_NAMESPACES["r"]}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
        for name, kind, target in ties
    )
    return f'<Relationships xmlns="{_OPENXML}/package/2006/relationships">{entries}</Relationships>'


def _package(main, content_type, members):
    types = '<Default Extension="xml" ContentType="application/xml"/>'
    types += f'<Override PartName="/{main}" ContentType="{content_type}"/>'
    listing = f'<Types xmlns="{_OPENXML}/package/2006/content-types">{types}</Types>'
    root = _relationships([("main", "officeDocument", main)])
    return zipped({"[Content_Types].xml": listing, "_rels/.rels": root, **members})
