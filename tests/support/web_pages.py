"""Pages in the manner of a publishing system, with a frame around their content."""

from archiver.converters.readers.html.content import keep_main
from archiver.converters.readers.html.parsing import parse

SENTENCES = (
    "The grey heron hunts alone at the edge of the marsh, and it can stand still for most of an hour.",
    "When the tide turns, small fish gather in the channels, which is where the birds are easiest to count.",
    "We walked the northern bank twice a week, and wrote down every nest that could be seen from the path.",
    "Most of the young birds had left by August, although a few stayed on until the first hard frost.",
)


def paragraph(number):
    return f"<p>{SENTENCES[number % 4]} {SENTENCES[(number + 1) % 4]} That was on visit {number}.</p>"


def links(*labels):
    return "<ul>" + "".join(f'<li><a href="/{label}">{label}</a></li>' for label in labels) + "</ul>"


def framed(content, title="Counting herons"):
    """A page with no `main` and many styles of container, which only the network can settle."""
    widgets = "".join(
        f'<div class="widget-{name} widget"><h3>{name}</h3>{links(f"{name} one", f"{name} two")}</div>'
        for name in "Archives Categories Tags Popular Recent Partners Events Shop Gallery Feeds".split()
    )
    return f"""<!doctype html><title>{title} | Marsh Notes</title><body><div class="site">
    <div class="cookie-banner"><p>We use cookies to improve your experience on our website. By continuing
      to browse you agree to our privacy policy.</p><button>Accept all</button></div>
    <div class="site-header"><div class="logo"><a href="/"><img src="/logo.png" alt="Marsh Notes"></a></div>
      <div class="main-menu">{links("Home", "About", "Contact", "Log in")}</div></div>
    <div class="container"><div class="row"><div class="primary">{content}
      <div class="related-posts"><h3>Related posts</h3>{links("Ten egrets to see", "Why bitterns boom")}</div>
    </div><div class="sidebar">{widgets}</div></div></div>
    <div class="site-footer"><div class="newsletter"><p>Subscribe to our newsletter.</p></div>
      <div class="legal">{links("Privacy policy", "Terms of use")}<p>© All rights reserved.</p></div>
    </div></div>"""


def pruned(page):
    root = parse(page.encode(), "text/html; charset=utf-8")
    keep_main(root)
    return root.find("body")


def words_in(element):
    return " ".join(element.itertext()).split()


def all_words(markup):
    return words_in(parse(markup.encode(), "text/html; charset=utf-8").find("body"))
