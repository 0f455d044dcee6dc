import subprocess
import sys


def test_the_css_engine_of_bs4_loads_only_when_it_is_used():
    script = (
        "import sys\n"
        "from archiver.converters.markdown.markdownifying import markdownify\n"
        "print(markdownify('h2', 'Herons'), 'soupsieve' in sys.modules)\n"
        "from bs4 import BeautifulSoup\n"
        "print(BeautifulSoup('<p>a<b>b</b>', 'html.parser').select('p > b'), 'soupsieve' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines() == [
        "## Herons False",
        "[<b>b</b>] True",
    ]
