import io

import pptx as python_pptx
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.support.containers import unzipped, zipped
from tests.support.converting import draft_of, markdown_of
from tests.support.office import PNG, PNG_SRC, pptx, slide_xml, xml


def line(text, properties="", run_properties="<a:rPr/>"):
    return f"<a:p>{properties}<a:r>{run_properties}<a:t>{text}</a:t></a:r></a:p>"


def shape(text, frame=None, placeholder="", attributes=""):
    place = '<a:xfrm><a:off x="{}" y="{}"/><a:ext cx="{}" cy="{}"/></a:xfrm>'.format(*frame) if frame else ""
    kind = f'<p:ph type="{placeholder}"/>' if placeholder else ""
    return (
        f"<p:sp><p:nvSpPr><p:cNvPr {attributes}/><p:nvPr>{kind}</p:nvPr></p:nvSpPr><p:spPr>{place}</p:spPr>"
        f"<p:txBody>{text if text.startswith('<') else line(text)}</p:txBody></p:sp>"
    )


def read(*slides, **parts):
    return markdown_of(pptx(*slides, **parts), "pptx")


def saved(deck):
    deck.save(file := io.BytesIO())
    return file.getvalue()


def test_each_slide_has_a_heading_and_hidden_ones_are_marked():
    slides = (
        shape("body") + shape("Title", placeholder="title"),
        shape("more") + shape("off", attributes='hidden="1"'),
    )
    assert read(*slides) == "## Title\n\nbody\n\n## Slide 2\n\nmore\n"
    assert read(shape("body"), attributes='show="0"') == "## Slide 1 (hidden slide)\n\nbody\n"


def test_a_show_is_read_like_a_presentation():
    show = "application/vnd.openxmlformats-officedocument.presentationml.slideshow.main+xml"
    assert read(shape("body"), content_type=show) == "## Slide 1\n\nbody\n"


def test_each_column_is_read_with_its_caption_whatever_the_stacking_order():
    shapes = (
        shape("foot", (0, 90, 100, 5))
        + shape("right text", (50, 22, 45, 60))
        + shape("left caption", (0, 11, 45, 10))
        + shape("right caption", (50, 10, 45, 10))
        + f"<p:grpSp>{shape('left text', (0, 22, 45, 60))}</p:grpSp>"
    )
    assert read(shapes) == "## Slide 1\n\nleft caption\n\nleft text\n\nright caption\n\nright text\n\nfoot\n"


def test_bullets_come_from_the_master_and_notes_follow_their_slide():
    deck = python_pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Birds", "heron\ngrey"
    slide.placeholders[1].text_frame.paragraphs[1].level = 1
    slide.notes_slide.notes_text_frame.text = "Pause here."
    assert markdown_of(saved(deck), "pptx") == "## Birds\n\n- heron\n  - grey\n\n> Notes: Pause here.\n"


def test_numbers_run_on_over_deeper_items_and_restart_after_plain_text():
    def numbered(text, scheme="arabicPeriod", level=0):
        return line(text, f'<a:pPr lvl="{level}"><a:buAutoNum type="{scheme}"/></a:pPr>')

    text = (
        numbered("a") + numbered("b", "romanLcParenBoth", 1) + numbered("c") + line("plain") + numbered("d")
    )
    assert read(shape(text)) == "## Slide 1\n\n1. a\n   - (i) b\n2. c\n\nplain\n\n1. d\n"


def test_a_link_to_a_slide_lands_on_its_heading():
    jump = '<a:rPr><a:hlinkClick r:id="slide1" action="ppaction://hlinksldjump"/></a:rPr>'
    assert read(shape(line("skip", run_properties=jump)), shape("The end", placeholder="title")) == (
        "## Slide 1\n\n[skip](#the-end)\n\n## The end\n"
    )


def test_a_footer_is_one_line_and_a_number_alone_is_left_out():
    number = shape("7", placeholder="sldNum")
    assert (
        read(shape("Marsh", placeholder="ftr") + number, number) == "## Slide 1\n\nMarsh · 7\n\n## Slide 2\n"
    )


def test_a_footer_that_is_a_year_is_kept():
    assert read(shape("2024", placeholder="ftr")) == "## Slide 1\n\n2024\n"


def test_a_picture_is_saved_with_its_description():
    picture = '<p:pic><p:cNvPr descr="A map"/><p:blipFill><a:blip r:embed="image"/></p:blipFill></p:pic>'
    assert read(picture, image=("map.png", PNG)) == f"## Slide 1\n\n![A map]({PNG_SRC})\n"


def test_comments_follow_their_slide():
    comments = xml("p:cmLst", "<p:cm><p:text>Too long.</p:text></p:cm>")
    assert read(shape("body"), comments=comments) == "## Slide 1\n\nbody\n\n> Comment: Too long.\n"


def chart_of(kind, data, title=""):
    deck = python_pptx.Presentation()
    chart = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(kind, 0, 0, 9, 9, data).chart
    chart.chart_title.text_frame.text = title
    return markdown_of(saved(deck), "pptx").removeprefix("## Slide 1\n\n")


def test_a_chart_is_a_table_of_its_values_as_they_are_shown():
    data = CategoryChartData(number_format="0.0%")
    year = data.add_category("2024")
    year.add_sub_category("May")
    year.add_sub_category("June")
    data.add_series("herons", [0.155, None])
    data.add_series("egrets", [0.2, 1])
    assert chart_of(XL_CHART_TYPE.LINE, data, "Nests") == (
        "**Nests**\n\n|  | herons | egrets |\n| --- | --- | --- |\n"
        "| 2024 / May | 15.5% | 20.0% |\n| 2024 / June |  | 100.0% |\n"
    )


def test_series_with_points_of_their_own_have_tables_of_their_own():
    data = XyChartData()
    data.add_series("a").add_data_point(1, 2)
    data.add_series("b").add_data_point(3, 4)
    assert chart_of(XL_CHART_TYPE.XY_SCATTER, data) == (
        "|  | a |\n| --- | --- |\n| 1 | 2 |\n\n|  | b |\n| --- | --- |\n| 3 | 4 |\n"
    )


def test_a_waterfall_chart_is_read_too():
    space = xml(
        "cx:chartSpace",
        '<cx:data id="0"><cx:strDim><cx:lvl><cx:pt idx="0">May</cx:pt></cx:lvl></cx:strDim>'
        '<cx:numDim><cx:lvl formatCode="0.0"><cx:pt idx="0">3</cx:pt></cx:lvl></cx:numDim></cx:data>'
        '<cx:series><cx:tx><cx:v>gain</cx:v></cx:tx><cx:dataId val="0"/></cx:series>',
    )
    assert read('<p:graphicFrame><cx:chart r:id="chart"/></p:graphicFrame>', chart=space) == (
        "## Slide 1\n\n|  | gain |\n| --- | --- |\n| May | 3.0 |\n"
    )


def test_smartart_is_the_outline_that_was_typed():
    points = '<dgm:pt modelId="0" type="doc"/>' + "".join(
        f'<dgm:pt modelId="{name}"><dgm:t>{line(name)}</dgm:t></dgm:pt>'
        for name in ["second", "child", "first"]
    )
    ties = "".join(
        f'<dgm:cxn srcId="{parent}" destId="{child}" srcOrd="{order}"/>'
        for parent, child, order in [
            (0, "second", 1),
            (0, "first", 0),
            ("first", "child", 0),
            ("child", 0, 0),
        ]
    )
    frame = '<p:graphicFrame><dgm:relIds r:dm="diagramData"/></p:graphicFrame>'
    assert (
        read(frame, diagramData=xml("dgm:dataModel", points + ties))
        == "## Slide 1\n\n- first\n  - child\n- second\n"
    )


def test_a_damaged_slide_is_named_and_the_others_are_kept():
    members = unzipped(pptx(shape("one"), shape("two"), notesSlide=slide_xml("p:notes", "")))
    members["ppt/slide0.xml"] = b"<p:sld"
    (warning,) = draft_of(zipped(members), "pptx").warnings
    assert markdown_of(zipped(members), "pptx") == "## Slide 1\n\n## Slide 2\n\ntwo\n"
    assert warning.startswith("slide 1 could not be read: ppt/slide0.xml is not well-formed")


def test_the_header_of_the_notes_pages_stands_once_at_the_end():
    page = shape("Marsh Society", placeholder="hdr") + shape("1", placeholder="sldNum")
    assert read(shape("a"), shape("b"), notesSlide=slide_xml("p:notes", page)) == (
        "## Slide 1\n\na\n\n## Slide 2\n\nb\n\n---\n\nMarsh Society\n"
    )
