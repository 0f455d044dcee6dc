"""The markup of manuals and exports"""

from tools.bench import commands, inputs
from tools.bench.commands import converters
from tools.bench.pages import MARK, web_page
from tools.bench.report import Report
from tools.bench.timing import prints

_TOKENS = '<span class="k">return</span><span class="w"> </span><span class="n">tide</span>'
# A piece of markup that is repeated to fill a page. Each holds MARK once.
_PIECES = {
    "highlighted diffs": f'<pre><span class="line diff remove">{_TOKENS}</span>\n{MARK}</pre>',
    "tab groups": f'<div role="tablist"><button role="tab">One</button></div><p role="tabpanel">{MARK}</p>',
    "tick icons": f'<ul><li><svg><path d="M2 12l7 7L22 5"/></svg>{MARK}</li></ul>',
    "styled spans": f'<style>.c1{{font-weight:700}}</style><p><span class="c1">{MARK}</span></p>',
}


def measure(report: Report, quick: bool) -> None:
    commands.require("html_to_markdown")
    for count in (20,) if quick else (2_000, 20_000):
        for name, piece in _PIECES.items():
            page = inputs.written("index.html", web_page("A manual", piece * count))
            report.compare(f"{count:,} {name}", prints(MARK, count), converters(page, "html-to-markdown"))
        notes = inputs.written("notes.md", f'<b onclick="run()">{MARK}</b>\n\n' * count)
        report.compare(f"Markdown with {count:,} event handlers", prints(MARK, count), converters(notes))
