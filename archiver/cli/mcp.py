"""`archiver mcp`."""

from importlib.util import find_spec

import click

from archiver.cli.search import semantic_options
from archiver.model.extras import missing_extra


@click.command(short_help="Offer archives to an agent, as an MCP server.")
@click.argument("archives", metavar="ARCHIVE...", nargs=-1, required=True, type=click.Path())
@click.option(
    "--max-reply",
    metavar="N",
    type=click.IntRange(2000),
    default=16_000,
    help="At most N characters in a reply; the rest comes in further parts.  [default: 16000]",
)
@semantic_options
def mcp(archives: tuple[str, ...], max_reply: int, semantic: bool, model: str | None) -> None:
    """Let an agent search and read archives, over the Model Context Protocol on standard input and output.

    The agent's client starts this command. Its tools change no page and use no network, and they see a
    refresh without a restart. Needs archiver[mcp].

    \b
    Examples:
      archiver mcp /home/me/docs/python /home/me/docs/postgres
      claude mcp add docs -- archiver mcp /home/me/docs/python
    """
    if not find_spec("mcp"):
        raise missing_extra("archiver mcp", "mcp")
    from archiver.mcp.server import serve

    serve(archives, max_reply, model or semantic)
