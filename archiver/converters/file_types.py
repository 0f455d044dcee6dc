"""What extensions, media types and first bytes stand for."""


def _inverted(table: dict[str, str]) -> dict[str, str]:
    return {spelling: type for type, spellings in table.items() for spelling in spellings.split()}


EXTENSIONS = _inverted(
    {
        "html": "htm xhtml xht shtml",
        "mhtml": "mht",
        "docx": "docm dotx dotm",
        "xlsx": "xlsm xltx xltm",
        "pptx": "pptm ppsx ppsm potx potm",
        "doc": "dot",
        "xls": "xlt",
        "ppt": "pps pot",
        "odt": "ott odm",
        "ods": "ots",
        "odp": "otp",
        "csv": "tsv tab",
        "md": "markdown mdown mkd mdx",
        "txt": "text",
        "jpg": "jpeg jpe jfif",
        "tif": "tiff",
        "gz": "tgz gzip",
        "js": "mjs cjs",
        "yaml": "yml",
        "mp4": "m4v",
    }
)

# These name the program that made a response, and say nothing of the response.
SCRIPT_EXTENSIONS = frozenset({"php", "asp", "aspx", "ashx", "jsp", "cgi", "cfm", "do", "action"})

_OOXML = "vnd.openxmlformats-officedocument"
_ODF = "vnd.oasis.opendocument"
MEDIA_SUBTYPES = _inverted(
    {
        "html": "html xhtml+xml",
        "pdf": "pdf x-pdf",
        "docx": f"{_OOXML}.wordprocessingml.document {_OOXML}.wordprocessingml.template"
        " vnd.ms-word.document.macroenabled.12",
        "xlsx": f"{_OOXML}.spreadsheetml.sheet {_OOXML}.spreadsheetml.template"
        " vnd.ms-excel.sheet.macroenabled.12",
        "pptx": f"{_OOXML}.presentationml.presentation {_OOXML}.presentationml.slideshow"
        " vnd.ms-powerpoint.presentation.macroenabled.12",
        "doc": "msword",
        "xls": "vnd.ms-excel x-msexcel",
        "ppt": "vnd.ms-powerpoint",
        "odt": f"{_ODF}.text {_ODF}.text-template {_ODF}.text-master {_ODF}.text-web",
        "ods": f"{_ODF}.spreadsheet {_ODF}.spreadsheet-template",
        "odp": f"{_ODF}.presentation {_ODF}.presentation-template",
        "odg": f"{_ODF}.graphics {_ODF}.graphics-template",
        "odf": f"{_ODF}.formula",
        "epub": "epub+zip",
        "csv": "csv x-csv comma-separated-values tab-separated-values tsv",
        "md": "markdown x-markdown",
        "json": "json ld+json manifest+json geo+json",
        "xml": "xml rss+xml atom+xml rdf+xml",
        "svg": "svg+xml",
        "css": "css",
        "js": "javascript x-javascript ecmascript",
        "yaml": "yaml x-yaml",
        "ics": "calendar",
        "vcf": "vcard x-vcard",
    }
)

# Patterns for the start of a file. Those that a sentence could begin with ask for more than letters.
SIGNATURES = {
    "pdf": rb"%PDF-",
    "rtf": rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
    "xls": rb"\x09[\0\x02\x04\x08][\x04\x06\x08\x10]\0..[\x05\x10]\0",  # bare records, with no OLE container
    "png": rb"\x89PNG\r\n",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
    "wav": rb"RIFF....WAVE",
    "avi": rb"RIFF....AVI ",
    "bmp": rb"BM....\0\0\0\0",
    "tif": rb"II\*\0|MM\0\*",
    "emf": rb"\x01\0\0\0.{36} EMF",
    "wmf": rb"\xd7\xcd\xc6\x9a",
    "jxl": rb"\0\0\0\x0cJXL ",
    "avif": rb"\0...ftypavi[fs]",
    "heic": rb"\0...ftyp(?:hei[cx]|mif1)",
    "mov": rb"\0...ftypqt",
    "m4a": rb"\0...ftypM4A",
    "mp4": rb"\0...ftyp",
    "ico": rb"\0\0\x01\0[^\0]\0",
    "webm": rb"\x1aE\xdf\xa3.{,40}webm",
    "mkv": rb"\x1aE\xdf\xa3",
    "mp3": rb"ID3[\x02-\x04]|\xff[\xfb\xf3\xf2]",
    "ogg": rb"OggS\0",
    "flac": rb"fLaC[\0\x80]",
    "gz": rb"\x1f\x8b\x08",
    "bz2": rb"BZh[1-9]1AY&SY",
    "xz": rb"\xfd7zXZ\0",
    "zst": rb"\x28\xb5\x2f\xfd",
    "7z": rb"7z\xbc\xaf\x27\x1c",
    "rar": rb"Rar!\x1a\x07",
    "tar": rb".{257}ustar(?:\0|  \0)",
    "woff": rb"wOFF(?:\0|OTTO)",
    "woff2": rb"wOF2(?:\0|OTTO)",
    "wasm": rb"\0asm",
    "ps": rb"%!PS",
}

OOXML_FOLDERS = {"word": "docx", "xl": "xlsx", "ppt": "pptx"}
OLE_STREAMS = {"worddocument": "doc", "workbook": "xls", "book": "xls", "powerpoint document": "ppt"}
ZIPPED = frozenset({"docx", "xlsx", "pptx", "odt", "ods", "odp", "epub"})
LEGACY = frozenset(OLE_STREAMS.values())
TEXTUAL = frozenset({"html", "txt", "md", "csv", "json", "xml", "css", "js", "yaml", "ics", "vcf"})
