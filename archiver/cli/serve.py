"""`archiver serve`."""

import threading

import click

_DEFAULT_PORT = 8765


@click.command(short_help="Read archives in the browser.")
@click.argument("archives", metavar="ARCHIVE...", nargs=-1, required=True, type=click.Path())
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help=f"0 takes any free port.  [default: {_DEFAULT_PORT}, or any if that is busy]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(archives: tuple[str, ...], port: int | None, no_browser: bool) -> None:
    """Read archives in the browser, with their contents, one search over all, their changes and problems.

    It needs no network, changes no page, and answers only on this machine. Ctrl-C stops it.

    \b
    Examples:
      archiver serve example.com_scraped
      archiver serve python postgres --port 9000 --no-browser
    """
    import webbrowser

    from archiver.web import server

    def announce(address: str) -> None:
        click.echo(address)
        click.echo("The reader is at this address. Ctrl-C stops it.", err=True)
        if not no_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    server.serve(archives, _DEFAULT_PORT if port is None else port, port is None, announce)
