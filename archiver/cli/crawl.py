"""`archiver URL...`."""

import os
import sys
from contextlib import suppress
from typing import Any

import click

from archiver.cli import COMMANDS, flags
from archiver.cli.flags import repeatable, switch
from archiver.model.errors import UsageError


@click.command(short_help="Mirror a site; the default command.")
@click.argument("urls", metavar="URL...", nargs=-1)
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=click.Path(),
    help="The archive; `-` prints a --single page.  [default: <host>_scraped]",
)
@click.option(
    "-i",
    "--input",
    metavar="FILE",
    type=click.Path(),
    help="URLs, one a line: as --single unless --max-depth is given.",
)
@click.option(
    "-c",
    "--config",
    metavar="FILE",
    type=click.Path(),
    help="TOML with these options as keys; a flag wins over it.",
)
@switch("--single", help="Only the given URLs and their images.")
@switch("--subdomains", help="Also the host's subdomains.")
@switch("--no-scope", help="Any path on the host.")
@switch("--attachments", help="Also linked documents outside the path, on the same host.")
@switch("--sitemap", help="Also start from sitemaps and llms.txt.")
@click.option("--max-depth", metavar="N", help="At most N links from a start URL.")
@repeatable(
    "--include", metavar="GLOB", help="Only paths and queries that match; * is the wildcard; repeatable."
)
@repeatable("--exclude", metavar="GLOB", help="No paths and queries that match; repeatable.")
@repeatable(
    "--types", "--include-types", "types", metavar="a,b", help="Save only these types, such as html,pdf."
)
@repeatable("--exclude-types", metavar="a,b", help="Save all but these types.")
@click.option("--images", metavar="site|all|none", help="From which hosts images are saved.  [default: site]")
@repeatable("--prefer", metavar="WORD", help="Links with this word go first; repeatable.")
@click.option("--max-pages", metavar="N", help="Stop after N pages; the next run goes on.")
@click.option("--max-time", metavar="S", help="Stop after S seconds; the next run goes on.")
@click.option("--max-size", metavar="SIZE", help="For one response, decompressed.  [default: 500MB]")
@click.option("--delay-ms", metavar="N", help="Least gap between requests to a host.  [default: 1000]")
@click.option("--concurrency", metavar="N", help="Requests in flight per host.  [default: 8]")
@click.option("--retries", metavar="N", help="Retries after the first try.  [default: 3]")
@click.option("--timeout", metavar="S", help="Seconds without progress.  [default: 30]")
@switch("--ignore-robots", help="Do not obey robots.txt.")
@repeatable("--header", metavar="'NAME: VALUE'", help="Send this to the start URL's host; repeatable.")
@click.option("--cookies", metavar="FILE", type=click.Path(), help="A cookies.txt, as browsers export it.")
@click.option("--proxy", metavar="URL", help="An HTTP proxy.  [default: the proxy variables]")
@click.option("--user-agent", metavar="TEXT", help="Any text, or the profile chrome or firefox.")
@click.option("--ca-bundle", metavar="FILE", type=click.Path(), help="Certificates to trust.")
@click.option(
    "--render", metavar="never|auto|always", help="Run pages in Chromium; auto: empty ones.  [default: never]"
)
@click.option("--browser", metavar="PATH", type=click.Path(), help="Chromium, if it is not on PATH.")
@switch("--no-doc-conversion", help="Save documents as they are.")
@flags.conversion
@click.option("--recipe", metavar="FILE", type=click.Path(), help="Also collect records into data/.")
@click.option("--model-url", metavar="URL", help="An OpenAI-style endpoint for a recipe's `ask` fields.")
@click.option("--model", metavar="NAME", help="The model at that endpoint.")
@click.option("--max-model-calls", metavar="N", help="At most N calls to it in a run.")
@switch("--prune", help="Remove pages that are gone, and superseded originals.")
@switch("--strict", help="Exit with status 1 if any error is logged.")
@switch("-v", "--verbose", help="Print each URL.")
@switch("-q", "--quiet", help="Print nothing unless the run fails.")
def crawl(urls: tuple[str, ...], **options: Any) -> None:
    """Mirror a site as Markdown. Run it again to resume or refresh.

    \b
    Examples:
      archiver https://example.com/docs/
      archiver example.com/docs/ -o docs --attachments --delay-ms 250
      archiver --single https://example.com/page -o -
      archiver -i urls.txt --types html,pdf
    """
    from archiver.cli.progress import reporter, summary_lines
    from archiver.crawler.printing import print_pages
    from archiver.crawler.running import Hooks, run_to_end
    from archiver.jobs.workers import claim_process
    from archiver.model.options import settings_of

    _refuse_likely_mistakes(urls)
    settings = settings_of(urls, options)
    to_stream = str(settings.output) == "-"
    claim_process()
    _allow_many_connections()
    with reporter(settings, brief=to_stream) as observer:
        hooks = Hooks(observer)
        summary = (
            print_pages(settings, hooks, sys.stdout.buffer) if to_stream else run_to_end(settings, hooks)
        )
    if not (settings.quiet or to_stream):
        click.echo("\n".join(summary_lines(summary)), err=True)
    summary.checked(settings.strict)


def _refuse_likely_mistakes(urls: tuple[str, ...]) -> None:
    """Almost any word is a valid host name, so these would end in a puzzling network error."""
    for word in urls:
        if os.path.isfile(word):
            raise UsageError(f"{word} is a file: `archiver convert` converts it, and -i reads URLs from it")
        if word.isalpha() and word != "localhost":
            from difflib import get_close_matches

            close = get_close_matches(word, COMMANDS, 1)
            guess = f"`archiver {close[0]} ...`" if close else f"https://{word}/, or --help"
            raise UsageError(f"{word!r} is not a URL; did you mean {guess}?")


def _allow_many_connections() -> None:
    """macOS starts a program with room for only 256 open files."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
