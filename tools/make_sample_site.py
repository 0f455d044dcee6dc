"""Make the sample site in fixtures/site, which `make demo` archives. Needs LibreOffice.

python tools/make_sample_site.py
"""

import shutil
from pathlib import Path

import pymupdf
import sample_documents
from sample_documents import AUTHOR, COUNTS

SITE = Path(__file__).resolve().parent.parent / "fixtures" / "site"

_LAYOUT = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<link rel="stylesheet" href="{root}style.css">
</head>
<body>
<nav>
<a href="{root}./">Home</a>
<a href="{root}guide/counting.html">Counting</a>
<a href="{root}guide/data.html">Data</a>
<a href="{root}birds/heron.html">Heron</a>
<a href="{root}birds/bittern.html">Bittern</a>
<a href="{root}library.html">Library</a>
</nav>
<main>
<h1>{title}</h1>
{content}
</main>
<footer>The {author} is made up, and so are its figures.</footer>
</body>
</html>
"""
_STYLE = """body { max-width: 42rem; margin: 2rem auto; padding: 0 1rem; font: 1.05rem/1.6 Georgia, serif; }
nav { display: flex; gap: 1.2rem; padding-bottom: .6rem; border-bottom: 2px solid #5b8a72; }
a { color: #2d6a4f; }
table { border-collapse: collapse; }
th, td { padding: .3rem 1rem; border: 1px solid #ccd5cf; text-align: left; }
pre, .admonition { padding: .8rem 1rem; background: #f1f5f2; overflow: auto; }
figure { margin: 1rem 0; }
footer { margin-top: 3rem; color: #667; font-size: .9rem; }
"""
_LIBRARY = {
    "Reading": {
        "annual-report.pdf": "Annual report",
        "handbook.docx": "Volunteer handbook",
        "minutes.odt": "Minutes of the spring meeting",
        "welcome.rtf": "Welcome letter",
        "rules.doc": "Rules of the hide",
        "marsh-year.epub": "A year on the marsh",
        "field-kit.md": "Field kit",
        "tides.txt": "Tide times",
        "newsletter.mhtml": "Winter newsletter",
    },
    "Talks": {
        "spring-talk.pptx": "Spring on the marsh",
        "owl-walk.odp": "An evening owl walk",
        "first-count.ppt": "Our first count",
    },
    "Figures": {
        "survey.xlsx": "Survey results",
        "ringing.ods": "Ringing totals",
        "old-survey.xls": "Earlier results",
        "counts.csv": "Nest counts",
        "counts-api.yaml": "Counts by API",
        "raw-data.zip": "Raw data",
    },
}

_HOME = """<p>We look after forty hectares of reeds, pools and wet meadow, and every spring we count the birds
that nest there. Anyone may join in: read <a href="guide/counting.html#steps">how a count works</a>,
or start with the <a href="docs/handbook.docx">volunteer handbook</a>.</p>
<figure>
<img src="images/marsh.png" alt="Reeds at the edge of a pool, under a low sun" width="480" height="180">
<figcaption>The long pool, seen from the hide.</figcaption>
</figure>
<h2 id="results">This year's nests</h2>
{table}
<p>The <a href="docs/annual-report.pdf">annual report</a> tells the story behind these figures, and the
<a href="library.html">library</a> holds all our other papers.</p>"""
_COUNTING = """<p>A count takes one morning. You need boots, a pencil and some patience.</p>
<h2 id="steps">Step by step</h2>
<ol>
<li>Look up the <a href="../docs/tides.txt">tide times</a>.</li>
<li>Walk to the hide, and count each nest that shows:
<ul><li>a sitting adult, or</li><li>chicks.</li></ul></li>
<li>Count again after an hour, and <a href="data.html#format">write down</a> the higher number.</li>
</ol>
<div class="admonition warning"><p class="admonition-title">Warning</p>
<p>Stay on the boardwalk. The mud beside it is deeper than it looks.</p></div>
<h2 id="season">When to go</h2>
<p>Count <a href="../birds/heron.html#nesting">herons</a> in April, before the leaves hide their nests.</p>"""
_DATA = """<p>All our counts are open for anyone to use.</p>
<h2 id="format">The format</h2>
<p><a href="../docs/counts.csv">counts.csv</a> has one row for each kind of bird.</p>
<dl>
<dt><code>Nests</code></dt><dd>Nests in use on the day of the count.</dd>
<dt><code>Fledged</code></dt><dd>Young birds that left them.</dd>
</dl>
<h2 id="example">An example</h2>
<pre><code class="language-python">import csv

with open("counts.csv") as file:
    for row in csv.DictReader(file):
        print(row["Bird"], int(row["Fledged"]) / int(row["Nests"]))
</code></pre>"""
_HERON = """<p>The grey heron, <i>Ardea cinerea</i>, stands about a metre tall. It hunts by keeping perfectly
still, which makes it the easiest of our birds to count.</p>
<h2 id="nesting">Nesting</h2>
<p>Herons nest together in the tops of the alders, and mend the same nests year after year. Their shy
cousin, the <a href="bittern.html">bittern</a>, nests alone.</p>
<blockquote><p>A heron never hurries, and never goes hungry.</p></blockquote>"""
_BITTERN = """<p>The bittern, <i>Botaurus stellaris</i>, is the colour of last year's reeds, and is heard far
more often than it is seen.</p>
<h2 id="call">The call</h2>
<p>In spring the male booms like someone blowing across a bottle. We count the calls, since the nests
cannot be found. Two pairs bred <a href="../#results">this year</a>, in 0.4 km<sup>2</sup> of reeds.</p>"""


def main() -> None:
    shutil.rmtree(SITE, ignore_errors=True)
    pages = {
        "index.html": (AUTHOR, _HOME.format(table=_table())),
        "library.html": ("Library", _library()),
        "guide/counting.html": ("How to count nests", _COUNTING),
        "guide/data.html": ("Using our data", _DATA),
        "birds/heron.html": ("Grey heron", _HERON),
        "birds/bittern.html": ("Bittern", _BITTERN),
    }
    for name, (title, content) in pages.items():
        root = "../" * name.count("/")
        _write(name, _LAYOUT.format(title=title, content=content, root=root, author=AUTHOR).encode())
    _write("style.css", _STYLE.encode())
    _write("images/marsh.png", _picture())
    sample_documents.write_all(SITE / "docs")


def _write(name: str, data: bytes) -> None:
    (SITE / name).parent.mkdir(parents=True, exist_ok=True)
    (SITE / name).write_bytes(data)


def _table() -> str:
    def row(values: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{value}</{tag}>" for value in values) + "</tr>"

    return "\n".join(
        ["<table>", row(COUNTS[0], "th"), *(row(values, "td") for values in COUNTS[1:]), "</table>"]
    )


def _library() -> str:
    lines = ["<p>Our papers, in whatever format their authors liked at the time.</p>"]
    for shelf, papers in _LIBRARY.items():
        lines += f"<h2>{shelf}</h2>", "<ul>"
        for name, title in papers.items():
            lines.append(f'<li><a href="docs/{name}">{title}</a> ({name.rpartition(".")[2].upper()})</li>')
        lines.append("</ul>")
    return "\n".join(lines)


def _picture() -> bytes:
    page = pymupdf.open().new_page(width=480, height=180)
    page.draw_rect(page.rect, color=None, fill=(0.98, 0.91, 0.79))
    page.draw_circle((350, 96), 34, color=None, fill=(0.96, 0.66, 0.38))
    page.draw_rect((0, 112, 480, 180), color=None, fill=(0.53, 0.70, 0.73))
    for reed in range(18):
        x, top = 16 + 11 * reed, 50 + reed * 37 % 45
        page.draw_line((x, 180), (x, top), color=(0.25, 0.42, 0.31), width=2)
        page.draw_line((x, top + 22), (x, top + 6), color=(0.42, 0.29, 0.20), width=6, lineCap=1)
    return bytes(page.get_pixmap().tobytes("png"))


if __name__ == "__main__":
    main()
