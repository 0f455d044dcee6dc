import subprocess
import sys

PROGRAM = """
import sys
import archiver.converters.markdown.converter
print("soupsieve" in sys.modules)
import bs4
print(bs4.BeautifulSoup("<p>one</p><p id=b>two</p>", "html.parser").select_one("#b").text)
"""


def test_the_writer_loads_no_css_selectors_and_they_still_work_for_the_calling_program():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "two"]
