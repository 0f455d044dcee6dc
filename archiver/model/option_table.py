"""Every option of `crawl`, and which commands share it. Flags, config keys and keywords come from here."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from archiver.model import option_values
from archiver.model.option_values import (
    as_number,
    as_path,
    as_selector,
    as_switch,
    as_text,
    as_texts,
    as_words,
)

_CRAWL = ("crawl",)
_FETCHING = ("crawl", "learn")
_ALL = ("crawl", "convert", "rebuild")


class Option(NamedTuple):
    name: str
    help: str
    metavar: str = ""  # none for a switch
    check: Callable[[Any], Any] = as_switch
    default: Any = None  # where the help shows one; `Settings` takes it from here
    commands: tuple[str, ...] = _CRAWL
    flags: tuple[str, ...] = ()  # other than the one made of its name
    repeatable: bool = False
    affects_resume: bool = False  # a run resumes only if this is as it was
    remembered: Literal["", "scope", "conversion"] = ""  # by the archive, for later runs


def _selecting(name: str, help: str, *rest: Any, **more: Any) -> Option:
    """An option that bears on which URLs are fetched or saved."""
    return Option(name, help, *rest, **more)._replace(affects_resume=True)


_COUNT, _POSITIVE_COUNT, _SECONDS = as_number(int, 0), as_number(int, 1), as_number(float, 0.001)

OPTIONS = (
    Option(
        "output",
        "The archive; `-` prints a --single page.  [default: <host>_scraped]",
        "DIR",
        as_path,
        flags=("-o",),
    ),
    Option(
        "input", "URLs, one a line: as --single unless --max-depth is given.", "FILE", as_path, flags=("-i",)
    ),
    Option(
        "config",
        "TOML with these options as keys; a flag wins over it.",
        "FILE",
        as_path,
        flags=("-c",),
        commands=_FETCHING,
    ),
    _selecting("single", "Only the given URLs and their images."),
    _selecting("subdomains", "Also the host's subdomains.", remembered="scope"),
    _selecting("no_scope", "Any path on the host.", remembered="scope"),
    _selecting(
        "attachments", "Also linked documents outside the path, on the same host.", remembered="scope"
    ),
    _selecting("sitemap", "Also start from sitemaps and llms.txt."),
    _selecting("max_depth", "At most N links from a start URL.", "N", _COUNT),
    _selecting(
        "include",
        "Only paths and queries that match; * is the wildcard; repeatable.",
        "GLOB",
        as_texts,
        repeatable=True,
        remembered="scope",
    ),
    _selecting(
        "exclude",
        "No paths and queries that match; repeatable.",
        "GLOB",
        as_texts,
        repeatable=True,
        remembered="scope",
    ),
    _selecting(
        "types",
        "Save only these types, such as html,pdf.",
        "a,b",
        as_words,
        flags=("--include-types",),
        repeatable=True,
    ),
    _selecting("exclude_types", "Save all but these types.", "a,b", as_words, repeatable=True),
    _selecting(
        "images",
        "From which hosts images are saved.",
        "site|all|none",
        option_values.as_choice("site", "all", "none"),
        "site",
    ),
    _selecting("prefer", "Links with this word go first; repeatable.", "WORD", as_texts, repeatable=True),
    Option("max_pages", "Stop after N pages; the next run goes on.", "N", _POSITIVE_COUNT),
    Option("max_time", "Stop after S seconds; the next run goes on.", "S", _SECONDS),
    Option("max_size", "For one response, decompressed.", "SIZE", option_values.as_size, "500MB"),
    Option("delay_ms", "Least gap between requests to a host.", "N", as_number(float, 0), 1000),
    Option("concurrency", "Requests in flight per host.", "N", _POSITIVE_COUNT, 8),
    Option("retries", "Retries after the first try.", "N", _COUNT, 3),
    Option("timeout", "Seconds without progress.", "S", _SECONDS, 30),
    _selecting("ignore_robots", "Do not obey robots.txt.", commands=_FETCHING),
    Option(
        "header",
        "Send this to the start URL's host; repeatable.",
        "'NAME: VALUE'",
        option_values.as_headers,
        commands=_FETCHING,
        repeatable=True,
    ),
    Option("cookies", "A cookies.txt, as browsers export it.", "FILE", as_path, commands=_FETCHING),
    Option(
        "storage_state",
        "A login that Playwright saved, with local storage.",
        "FILE",
        as_path,
        commands=_FETCHING,
    ),
    Option(
        "proxy", "An HTTP or SOCKS proxy.  [default: the proxy variables]", "URL", as_text, commands=_FETCHING
    ),
    Option("user_agent", "Any text, or the profile chrome or firefox.", "TEXT", as_text, commands=_FETCHING),
    Option(
        "ca_bundle", "Certificates to trust, in place of the system's.", "FILE", as_path, commands=_FETCHING
    ),
    _selecting(
        "render",
        "Run pages in Chromium; auto: empty ones.",
        "never|auto|always",
        option_values.as_choice("never", "auto", "always"),
        "never",
        commands=_FETCHING,
    ),
    Option("browser", "Chromium, if it is not on PATH.", "PATH", as_text, commands=_FETCHING),
    Option("no_doc_conversion", "Save documents as they are.", remembered="conversion"),
    Option(
        "full_page",
        "Keep the whole of each web page, navigation too.",
        commands=_ALL,
        remembered="conversion",
    ),
    Option("no_comments", "Leave readers' comments and reviews out.", commands=_ALL, remembered="conversion"),
    Option(
        "select",
        "Take these elements as a page's content.",
        "CSS",
        as_selector,
        commands=_ALL,
        repeatable=True,
        remembered="conversion",
    ),
    Option(
        "drop",
        "Leave these elements out.",
        "CSS",
        as_selector,
        commands=_ALL,
        repeatable=True,
        remembered="conversion",
    ),
    Option(
        "ocr_language",
        "Tesseract language of scanned PDFs.",
        "L",
        as_text,
        "eng",
        _ALL,
        remembered="conversion",
    ),
    Option("workers", "Converting processes.  [default: the cores]", "N", _POSITIVE_COUNT, commands=_ALL),
    Option("cluster", "Convert on this Dask cluster.", "ADDRESS", as_text, commands=_ALL),
    Option("recipe", "Also collect records into data/.", "FILE", as_path),
    Option("model_url", "An OpenAI-style endpoint for a recipe's `ask` fields.", "URL", as_text),
    Option("model", "The model at that endpoint.", "NAME", as_text),
    Option("max_model_calls", "At most N calls to it in a run.", "N", _COUNT),
    Option("prune", "Remove gone pages, images that no page shows, and old runs."),
    Option("keep_runs", "The last runs that --prune keeps for diff and restore.", "N", _POSITIVE_COUNT, 5),
    Option("force", "Apply a refresh even if the site seems to be broken."),
    Option("reset_options", "Forget the options that the archive remembers.", commands=("crawl", "rebuild")),
    Option("strict", "Exit with status 1 if any error is logged."),
    Option("verbose", "Print each URL.", flags=("-v",)),
    Option("quiet", "Print nothing unless the run fails.", flags=("-q",)),
)

DEFAULTS: dict[str, Any] = {option.name: option.check(option.default) for option in OPTIONS if option.default}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
