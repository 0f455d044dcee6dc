import pytest

from tests.support.converting import draft_of, markdown_of
from tests.support.web_pages import framed, paragraph

REMARK = "I walked there last week and saw much the same from hide {}."
FORM = "<form><p>Your address will not be shown to anybody who reads this.</p><textarea></textarea></form>"
WORDPRESS = '<meta name="generator" content="WordPress 6.1">'


def entries(tag="div", name="comment", extra=""):
    return "".join(
        f'<{tag} class="{name}"><div class="author">Reader {n}</div><p>{REMARK.format(n)}</p>{extra}</{tag}>'
        for n in range(2)
    )


def post(paragraphs):
    return f"<article><h1>Herons</h1>{''.join(map(paragraph, range(paragraphs)))}</article>"


def section(title):
    return f"\n## {title}\n" + "".join(f"\nReader {n}\n\n{REMARK.format(n)}\n" for n in range(2))


@pytest.mark.parametrize("paragraphs", [1, 12])
@pytest.mark.parametrize("frame", [framed, str, lambda page: WORDPRESS + page])
@pytest.mark.parametrize(
    ("markup", "title"),
    [
        (f"<div id=comments>{entries()}{FORM}</div>", "Comments"),
        (f"<section class=commentList><h3>2 replies</h3>{entries(name='x')}</section>", "2 replies"),
        (f"<h3>Letters</h3>{entries()}", "Letters"),
        (f"<div class=product-reviews>{entries(name='x')}</div>", "Reviews"),
        (f"<div class=comments>{entries(extra='<a class=reply-link href=/r>Reply</a>')}</div>", "Comments"),
    ],
)
def test_comments_follow_the_post_under_a_heading_unless_they_are_left_out(paragraphs, frame, markup, title):
    text = markdown_of(post(paragraphs), "html")
    page = frame(post(paragraphs) + markup)
    assert markdown_of(page, "html") == text + section(title)
    assert markdown_of(page, "html", no_comments=True) == text


@pytest.mark.parametrize("options", [{"full_page": True}, {"select": "body"}])
def test_comments_are_also_left_out_of_a_whole_page(options):
    page = f"{post(1)}<div class=comments>{entries()}</div>"
    assert markdown_of(page, "html", no_comments=True, **options) == markdown_of(post(1), "html")


def test_a_wiki_keeps_the_comments_outside_its_content():
    page = (
        '<body id="com-atlassian-confluence">Spaces<h1 id="title-text">Herons</h1>'
        f'<div id="main-content">They wade.</div><div id="page-comments">{entries()}</div>Footer'
    )
    assert markdown_of(page, "html") == "# Herons\n\nThey wade.\n" + section("Comments")
    assert markdown_of(page, "html", no_comments=True) == "# Herons\n\nThey wade.\n"


@pytest.mark.parametrize(
    "page",
    [
        f'<script type="application/ld+json">{{"@type": "DiscussionForumPosting"}}</script>{post(1)}'
        f"<div class=comments>{entries()}</div>",
        f"<link rel=canonical href=https://example.com/forum/herons>{post(1)}{entries()}",
        f"<h1>Guest book</h1><div class=comments>{entries()}</div>",
        f"{post(1)}<section id=comments><h2>Comments</h2><p>{REMARK.format(0)}</p></section>",
        f"{post(1)}<div class=comment><p>{REMARK.format(0)}</p></div>",
        f"{post(1)}<div class='post has-comments'><p>{REMARK.format(0)}</p></div>",
        f"{post(1)}<pre><div class=comments>{REMARK.format(0)}</div></pre>",
        f"<meta name=generator content=Asciidoctor>{post(1)}<div class=comments>{entries()}</div>",
    ],
)
def test_posts_and_chapters_about_comments_are_content(page):
    assert REMARK.format(0) in markdown_of(page, "html", no_comments=True)
    assert markdown_of(page, "html", no_comments=True) == markdown_of(page, "html")


def test_a_form_alone_gets_no_heading():
    assert "Comments" not in markdown_of(framed(f"{post(4)}<div id=comments>{FORM}</div>"), "html")


def test_a_platform_says_where_the_byline_and_the_downloads_are():
    download = "<div class=wp-block-file><a href=/survey.pdf>Winter survey</a></div>"
    byline = (
        '<time class="entry-date published" datetime="2023-01-13T10:00">Friday</time>'
        '<span class="byline">By <a href="/ada" rel="author">Ada Warden</a></span>'
    )
    text = "".join(map(paragraph, range(12)))
    article = f"<h1>Herons</h1><div class=entry-content>{text}{download}</div><footer>{byline}</footer>"
    page = WORDPRESS + "<body class=single>" + framed(f"<article class=hentry>{article}</article>")
    metadata = draft_of(page, "html").metadata
    assert (metadata.author, metadata.date) == ("Ada Warden", "2023-01-13")
    assert "[Winter survey](/survey.pdf)" in markdown_of(page, "html")
