import pytest

from tests.support.converting import markdown_of


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        (
            '<div class="admonition warning"><p class="admonition-title">Warning</p><p>Hot.</p></div>',
            "> [!WARNING]\n> Hot.",
        ),
        (
            '<div class="admonition seealso"><p class="admonition-title">See also</p><p>Cold.</p></div>',
            "> [!NOTE]\n> **See also**\n>\n> Cold.",
        ),
        ('<div class="tip"><h3 class="title">Tip</h3><p>Blow.</p></div>', "> [!TIP]\n> Blow."),
        (
            '<div class="admonitionblock caution"><table><tr><td class="icon"><div class="title">'
            "Caution</div><td>Hot.</table></div>",
            "> [!CAUTION]\n> Hot.",
        ),
        (
            '<div class="note"><table><tr><td rowspan="2"><img src="n.png"><th>Note<tr><td>'
            "Warm.</table></div>",
            "> [!NOTE]\n> Warm.",
        ),
        (
            '<div class="theme-admonition alert alert--danger"><div class="admonitionHeading_x1">'
            "danger</div>Hot.</div>",
            "> [!CAUTION]\n> Hot.",
        ),
        ('<dl class="section note"><dt>Note<dd>Warm.</dl>', "> [!NOTE]\n> Warm."),
        (
            '<div class="admonitionblock"><table><tr><td class="icon"><div class="title">'
            "Warning</div><td>Hot.</table></div>",
            "> [!WARNING]\n> Hot.",
        ),
    ],
)
def test_admonitions_become_alerts(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        (
            '<button role="tab" aria-controls="a">Linux</button><button role="tab" id="t">'
            'macOS</button><div role="tabpanel" id="a">apt</div>'
            '<div role="tabpanel" aria-labelledby="t" hidden>brew</div>',
            "**Linux**\n\napt\n\n**macOS**\n\nbrew",
        ),
        (
            '<div><ul><li role="tab">Linux<li role="tab">macOS</ul><div><div role="tabpanel">'
            'apt</div><div role="tabpanel" hidden>brew</div></div></div>',
            "**Linux**\n\napt\n\n**macOS**\n\nbrew",
        ),
        (
            '<div class="tabbed-set"><input type="radio"><div class="tabbed-labels"><label>'
            'Linux</label><label>macOS</label></div><div class="tabbed-content">'
            '<div class="tabbed-block">apt</div><div class="tabbed-block">brew</div></div></div>',
            "**Linux**\n\napt\n\n**macOS**\n\nbrew",
        ),
        (
            '<input type="radio"><label class="sd-tab-label">Linux</label><div>apt</div>'
            '<label class="sd-tab-label">macOS</label><div>brew</div>',
            "**Linux**\n\napt\n\n**macOS**\n\nbrew",
        ),
        (
            "<details><summary>Linux</summary>apt</details><details open><summary>macOS</summary>"
            "brew</details>",
            "**Linux**\n\napt\n\n**macOS**\n\nbrew",
        ),
    ],
)
def test_every_panel_stands_under_its_label(page, markdown):
    assert markdown_of(page, "html", full_page=True) == f"{markdown}\n"


def test_a_tab_that_holds_its_panel_is_not_repeated():
    page = '<div role="tab" id="t">Ask<div role="tabpanel" aria-labelledby="t">Answer</div></div>'
    assert markdown_of(page, "html", full_page=True) == "Ask\n\nAnswer\n"
