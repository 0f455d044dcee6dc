import pytest

from tests.support.converting import draft_of, markdown_of

RING = "M12 1a11 11 0 1 0 0 22 11 11 0 1 0 0-22z"


def svg(*paths, attributes=""):
    return f"<svg {attributes}>" + "".join(f'<path d="{path}"/>' for path in paths) + "</svg>"


def table(cell):
    return f"<table><tr><th>Feature<th>Free<tr><td>Export<td>{cell}</table>"


@pytest.mark.parametrize(
    ("icon", "text"),
    [
        (svg("M2 12l7 7L22 5"), "✓"),
        (svg("M3 12l1.5-1.5L9 15 19.500 5 21 6.500 9 18z"), "✓"),
        (svg(RING + "M7 12l3.500 4L17 8"), "✓"),
        (svg("M4 4l16 16M20 4L4 20"), "✗"),
        (svg("M0 0h24v24H0z", RING, "M8 8l8 8", "M16 8l-8 8"), "✗"),
        ('<svg><polyline points="20 6 9 17 4 12"/></svg>', "✓"),
        (svg("M5 11h14v2H5z"), "–"),
        (svg(RING, attributes='class="lucide lucide-circle-x"'), "✗"),
        (svg(RING, attributes='data-testid="CheckCircleIcon"'), "✓"),
        ('<svg><use href="icons.svg#icon-close"/></svg>', "✗"),
        (svg(RING, attributes='aria-label="Paid plans only"'), "Paid plans only"),
        (f'<span title="Planned">{svg(RING)}</span>', "Planned"),
        ('<i class="fa-solid fa-check"></i>', "✓"),
        ('<p><span class="bi bi-x-lg"></span></p>', "✗"),
        ('<span class="material-icons">done</span>', "✓"),
        ('<i class="fa fa-check"></i>since 2.0', "✓ since 2.0"),
        ('<i class="fa fa-check"></i><span class="sr-only">Yes</span>', "✓"),
        ('<i class="fa fa-github"></i> GitHub', "GitHub"),
        (f"{svg('M2 2h20v20H2z')} box", "box"),
        ('<input type="checkbox" checked disabled>', "☑"),
        ('<button><i class="fa fa-check"></i></button> copy', "copy"),
        (f"{svg('M2 2 bad')} path", "path"),
    ],
)
def test_an_icon_in_a_cell_becomes_text(icon, text):
    assert markdown_of(table(icon), "html", full_page=True).splitlines()[-1] == f"| Export | {text} |"


def test_an_unknown_icon_that_is_all_of_a_cell_is_kept_as_a_picture():
    page = table(svg("M12 2l10 20H2z"))
    (name,) = draft_of(page, "html", full_page=True).assets
    assert markdown_of(page, "html", full_page=True).splitlines()[-1] == f"| Export | ![](asset:{name}) |"


@pytest.mark.parametrize(
    "item", ["{0}<p><b>Export</b></p>", "<div>{0}</div><div>{0}</div><div><b>Export</b></div>"]
)
def test_a_tick_in_a_box_of_its_own_joins_the_words_of_its_item(item):
    page = "<ul><li>" + item.format(svg("M2 12l7 7L22 5"))
    assert markdown_of(page, "html", full_page=True) == "- ✓ **Export**\n"


def test_ticks_and_crosses_in_a_list_stay_and_those_of_a_dialog_do_not():
    page = '<div><i class="fa fa-times"></i></div><ul><li><i class="fa fa-check"></i> Export<li>'
    page += f"{svg('M4 4l16 16M20 4L4 20')}Backup</ul>"
    assert markdown_of(page, "html", full_page=True) == "- ✓ Export\n- ✗ Backup\n"
