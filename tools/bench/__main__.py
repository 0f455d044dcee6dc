"""Time archiver beside its peers, and print the figures as Markdown. Linux only; all on loopback.

make bench                             every group but scale
make bench ONLY="crawl use"
make bench ONLY="scale 2000 20000"     numbers are the sizes for scale, in pages
"""

import argparse
import tempfile
from functools import partial

from tools.bench.commands import Missing
from tools.bench.groups import (
    convert,
    crawl,
    extremes,
    history,
    markup,
    openapi,
    rendering,
    requests,
    scale,
    scans,
    search,
    serve,
    start,
    tables,
    templates,
    use,
)
from tools.bench.report import Report, preface
from tools.bench.timing import Failed

GROUPS = {
    "start": start,
    "crawl": crawl,
    "requests": requests,
    "convert": convert,
    "tables": tables,
    "scans": scans,
    "markup": markup,
    "templates": templates,
    "use": use,
    "search": search,
    "serve": serve,
    "history": history,
    "rendering": rendering,
    "openapi": openapi,
    "extremes": extremes,
    "scale": scale,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.bench", description=__doc__)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("words", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--quick", action="store_true", help="tiny inputs, only to see that everything runs")
    arguments = parser.parse_intermixed_args()
    sizes = [int(word) for word in arguments.words if word.isdecimal()]
    names = [word for word in arguments.words if not word.isdecimal()]
    if unknown := [name for name in names if name not in GROUPS]:
        parser.error(f"no group is called {unknown[0]}; there are {', '.join(GROUPS)}")
    if sizes and ("scale" not in names or 0 in sizes or 1 in sizes):
        parser.error("sizes go with the group scale, and are at least 2")
    print(preface())
    report = Report()
    for name in names or [name for name in GROUPS if name != "scale"]:
        group = GROUPS[name]
        report.heading(group.__doc__ + (" (tiny stand-in inputs)" if arguments.quick else ""))
        measure = partial(group.measure, sizes=sizes) if group is scale else group.measure
        with tempfile.TemporaryDirectory(prefix="bench-") as tempfile.tempdir:  # all its files go in there
            try:
                measure(report, arguments.quick)
            except Missing as missing:
                print(f"Skipped: {missing}.")
            except Failed as fault:
                report.failures.append(f"{name}: {fault}")
        tempfile.tempdir = None
    report.finish()


if __name__ == "__main__":
    main()
