"""`archiver status`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from archiver.cli.history import describe_run
from archiver.cli.output import print_json, print_lines
from archiver.model.crawl import STOP_TEXTS
from archiver.model.errors import one_line

if TYPE_CHECKING:
    from archiver.api.reading import Errors, LastRun, Status

_SHOWN = 5  # of each list, without --all


@click.command(short_help="Show what an archive holds, and how its last run went.")
@click.argument("archive", type=click.Path())
@click.option("--all", "show_all", is_flag=True, help=f"List every URL, not {_SHOWN} of each kind.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, with every URL.")
def status(archive: str, show_all: bool, as_json: bool) -> None:
    """Show what an archive holds, and what its last run changed, failed at and skipped.

    Each error comes with the pages that link to it, so this is also a report of broken links.

    \b
    Examples:
      archiver status example.com_scraped
      archiver status example.com_scraped --json | jq '.errors[].failures[].url'
    """
    from archiver.api.reading import status

    found = status(archive)
    if as_json:
        print_json(found)
    else:
        print_lines(_lines(archive, found, None if show_all else _SHOWN))


def _lines(archive: str, status: "Status", most: int | None) -> Iterator[str]:
    originals = f", and {_size(status.state_size)} in .archiver/" if status.last_run else ""
    yield f"Archive: {one_line(archive)} ({_size(status.size)}{originals})"
    gone = f"; {status.gone} gone from the site" if status.gone else ""
    yield f"Saved: {status.pages} as Markdown, {status.files} as they came{gone}"
    if status.types:
        yield one_line(f"Types: {', '.join(f'{count} {type}' for type, count in status.types.items())}")
    yield from _group("Missing files, which the next run restores", status.missing, most)
    if status.last_run:
        yield from _run_lines(status.last_run, most)
    else:
        yield "Last run: unknown, since there is no state in .archiver/, as in a git clone"
    if status.runs:
        yield f"\nRuns that changed files: {len(status.runs)}"
        yield from _listed([describe_run(run) for run in reversed(status.runs)], most, "  ")
    for errors in status.errors:
        yield from _error_lines(errors, most)
    for skips in status.skips:
        remedy = f", lifted by {skips.remedy}" if skips.remedy else ""
        yield from _group(f"Skipped, {skips.reason}", skips.urls, most, remedy)


def _run_lines(run: "LastRun", most: int | None) -> Iterator[str]:
    if run.scope:
        yield f"Scope: {' '.join(run.scope)}"
    unfinished = f"unfinished, with {run.pending} to go: {STOP_TEXTS[run.stopped]}"
    yield f"Last run: {'finished' if run.finished else unfinished}"
    pruned = f"{run.pruned} pruned, " if run.pruned else ""
    yield (
        f"  {len(run.added)} added, {len(run.changed)} changed, {run.unchanged} unchanged, "
        f"{len(run.gone) + run.gone_and_pruned} gone, {pruned}{run.failed} failed"
    )
    for name, found in (("Added", run.added), ("Changed", run.changed), ("Gone", run.gone)):
        yield from _group(name, found, most)


def _error_lines(errors: "Errors", most: int | None) -> Iterator[str]:
    cause = f"{errors.error_type} {errors.status_code or ''}".strip()
    yield f"\nErrors, {cause}: {errors.count}"
    for failure in errors.failures[:most]:
        yield "  " + one_line(f"{failure.url}: {failure.message}")
        yield from _listed([f"linked from {url}" for url in failure.linked_from], most, "    ")
    yield from _rest(errors.count, most, "  ")


def _group(name: str, items: Sequence[str], most: int | None, note: str = "") -> Iterator[str]:
    if items:
        yield f"\n{name}: {len(items)}{note}"
        yield from _listed(items, most, "  ")


def _listed(items: Sequence[str], most: int | None, indent: str) -> Iterator[str]:
    yield from (indent + one_line(item) for item in items[:most])
    yield from _rest(len(items), most, indent)


def _rest(count: int, most: int | None, indent: str) -> Iterator[str]:
    if most and count > most:
        yield f"{indent}and {count - most} more: --all"


def _size(size: float) -> str:
    for unit in ("bytes", "kB", "MB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.1f} GB"
