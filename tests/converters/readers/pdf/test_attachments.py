import pytest

from archiver.model.errors import ConversionError
from tests.support.converting import draft_of
from tests.support.pdfs import BOLD, PARAGRAPH, Pdf


def test_attached_files_are_converted_or_named():
    pdf = Pdf().line(300, "Open this in a viewer that shows portfolios.")
    pdf.file.embfile_add("rules.pdf", Pdf().line(150, "Rules", size=18, font=BOLD).prose(200).data)
    pdf.file.embfile_add("tool.exe", bytes(100))
    pdf.file.embfile_add("Press.joboptions", b"<< >>")
    pdf.page.add_file_annot((72, 400), b"Berth,Fee\nNorth,40\n", "fees.csv")
    assert pdf.markdown() == (
        "Open this in a viewer that shows portfolios.\n\n"
        f"# Attachment: rules.pdf\n\n## Rules\n\n{PARAGRAPH}\n\n"
        "# Attachment: tool.exe\n\nNot converted: see the original file.\n\n"
        "# Attachment: fees.csv\n\n| Berth | Fee |\n| --- | --- |\n| North | 40 |\n"
    )
    assert draft_of(pdf.data, "pdf").warnings == [
        "attachment tool.exe is not converted: there is no reader for exe files"
    ]


def test_attachments_nest_only_so_deep():
    pdf = Pdf().line(300, "Core.")
    for name in "cba":
        pdf, inner = Pdf().line(300, "Cover."), pdf
        pdf.file.embfile_add(f"{name}.pdf", inner.data)
    assert draft_of(pdf.data, "pdf").warnings == [
        "attachment a.pdf: attachment b.pdf: attachment c.pdf is not converted:"
        " it lies too deep within other attachments"
    ]


def dynamic_form(pdf):
    catalog, template = pdf.file.pdf_catalog(), pdf.file.get_new_xref()
    pdf.file.update_object(template, "<<>>")
    pdf.file.update_stream(template, b"<xdp:xdp xmlns:xdp='http://ns.adobe.com/xdp/'/>")
    pdf.file.xref_set_key(catalog, "AcroForm", f"<</Fields[]/XFA {template} 0 R>>")
    pdf.file.xref_set_key(catalog, "NeedsRendering", "true")
    return pdf.data


def test_a_dynamic_form_is_reported_and_not_saved_as_its_placeholder():
    with pytest.raises(ConversionError, match=r"dynamic \(XFA\) form"):
        draft_of(dynamic_form(Pdf().line(100, "Please wait...")), "pdf")
    [warning] = draft_of(dynamic_form(Pdf().prose(200).turn_page().prose(300)), "pdf").warnings
    assert warning.endswith("its fixed pages are converted, and may lack what was filled in")
