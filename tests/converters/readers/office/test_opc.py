"""The private names of python-docx and python-pptx that we rely on."""

import io

import docx
import pptx
import pytest

from archiver.converters.readers.office.ooxml.opc import OpcPart


@pytest.mark.parametrize(
    ("new", "open", "name"),
    [
        (docx.Document, docx.opc.package.OpcPackage.open, "word/document.xml"),
        (pptx.Presentation, pptx.opc.package.OpcPackage.open, "ppt/presentation.xml"),
    ],
)
def test_the_main_part_is_found_and_not_parsed_again(new, open, name):
    new().save(file := io.BytesIO())
    [main] = OpcPart(open(file)).of_kind("officeDocument")
    assert main.name == name
    assert main.root() is main.root()
