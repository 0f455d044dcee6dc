"""Writes docs/commands.md from the commands' help texts."""

from pathlib import Path

import click

from archiver.cli import main

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
_OPENING = """\
# Commands

`archiver URL...` is short for `archiver crawl URL...`, and `python -m archiver` is the same as `archiver`.
Progress and summaries go to standard error, and results to standard output.

| exit status | meaning |
|---|---|
| 0 | the run finished or reached its budget; single pages may have failed, and are logged |
| 1 | the run was held, had no start page or could not go on; `--strict` met an error; or a file failed |
| 2 | wrong usage |
| 130 | interrupted |
| 141 | a command that writes files was cut short, because nobody read its messages any more |

A config file (`-c`) has the crawl's options as keys, and `url` for the start URLs. Its paths are relative to
the file, and a flag wins over it.

```toml
url = "https://example.com/docs/"
output = "snapshot"
delay-ms = 250
exclude = ["*/changelog/*", "*.zip"]
prune = true
```

For completion in bash, add this to `.bashrc`; zsh and fish take `zsh_source` and `fish_source`.

```sh
eval "$(_ARCHIVER_COMPLETE=bash_source archiver)"
```
"""


def reference() -> str:
    parent = click.Context(main, info_name="archiver", terminal_width=110, **main.context_settings)
    sections = [_OPENING]
    for name in main.list_commands(parent):
        command = main.get_command(parent, name)
        text = command.get_help(click.Context(command, parent, info_name=name))
        sections.append(f"## {name}\n\n```text\n{text}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
