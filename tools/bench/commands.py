"""How archiver and each peer are run. A mirror goes to out/, and a single file to standard output."""

import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from tools.bench.timing import SCRIPTS, Command

CONNECTIONS = 8
_BIN = Path(sys.executable).parent


class Missing(Exception):
    """Something that a group needs is not installed."""


def require(*modules: str, program: str = "") -> None:
    for module in modules:
        if not find_spec(module):
            raise Missing(f"the Python package {module} is missing; `make bench` installs it")
    if program and not shutil.which(program):
        raise Missing(f"{program} is missing: apt-get install {program}")


def python(code: str) -> Command:
    return [sys.executable, "-c", code]


def archiver(*arguments: str | Path) -> Command:
    return [_BIN / "archiver", *arguments]


def api(statement: str) -> Command:
    return python(f"import archiver, sys\n{statement}")


def mirror(url: str, *options: str, output: str | Path = "out") -> Command:
    return archiver(url, "-o", output, "--delay-ms", "0", "--concurrency", str(CONNECTIONS), *options)


def api_mirror(url: str, output: str | Path = "out") -> Command:
    options = f"output={str(output)!r}, delay_ms=0, concurrency={CONNECTIONS}"
    return api(f"archiver.archive({url!r}, {options})")


def wget2(url: str, *options: str) -> Command:
    return ["wget2", "--quiet", "--no-config", f"--max-threads={CONNECTIONS}", "-P", "raw", *options, url]


def html_to_markdown(folder: str | Path) -> Command:
    return [sys.executable, SCRIPTS / "with_html_to_markdown.py", folder]


def wget2_and_convert(url: str, *options: str) -> Command:
    return html_to_markdown("raw") + wget2(url, *options)


def scrapy(url: str) -> Command:
    return [sys.executable, SCRIPTS / "with_scrapy.py", url]


def markitdown(source: str | Path) -> Command:
    return [_BIN / "markitdown", source]


_LITEPARSE = "liteparse.LiteParse(output_format='markdown', ocr_enabled=False, quiet=True)"
_CONVERTERS = {
    "archiver, API": "import archiver; print(archiver.convert(path).markdown)",
    "anydoc": "import anydoc; print(anydoc.to_markdown(path))",
    "liteparse": f"import liteparse; print({_LITEPARSE}.parse(path).text)",
    "html-to-markdown": "import html_to_markdown; print(html_to_markdown.convert(open(path).read()).content)",
    "openpyxl, reading only": (
        "from openpyxl import load_workbook\n"
        "print([row[-1] for row in load_workbook(path, read_only=True).active.values])"
    ),
}


def converters(path: Path, *peers: str) -> dict[str, Command]:
    """The command, the API and the named peers, each on one file."""
    known = {name: python(f"path = {str(path)!r}\n{code}") for name, code in _CONVERTERS.items()}
    known |= {"archiver": archiver("convert", path), "markitdown": markitdown(path)}
    return {name: known[name] for name in ("archiver", "archiver, API", *peers)}
