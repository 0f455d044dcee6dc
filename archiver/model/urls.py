"""URLs by the WHATWG standard: how a link resolves, and when two URLs name one page."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import ada_url

from archiver.model import url_parameters

_PARTS = re.compile(r"(https?)://(?:[^/@]*@)?([^/]*)([^?#]*)(?:\?([^#]*))?")
_CREDENTIALS = re.compile(r"(?<=://)[^/?#\s]*@")
_IN_TEXT = re.compile(r"https?://[^\s'\"]+\?[^\s'\"]+")
_NOISE = re.compile(
    r"(utm_\w+|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|ttclid|igshid|mc_cid|mc_eid"
    r"|_ga|_gl|_hsenc|_hsmi|mkt_tok|phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|nocache|cache_?bust(er)?)(=|$)"
    r"|(_|_?cb)=\d{10,}$|sessionid=(\d{10,}|\W.*|.*[a-z].*|)$"
    # These names also number stories and conference sessions, so the value must look drawn at random.
    r"|(sid|sess|session|sess(ion)?[-_]?id)=((?=.*\d)(?=.*[a-f])[0-9a-f]{6,}|(?=.*\d)[\w-]{20,})$"
    r"|sess(ion)?[-_]?id=(?=.*\d)(?=.*[a-z])\w+$",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";(jsessionid|phpsessid)=[^/;]*", re.IGNORECASE)
# A script shows such a fragment as a page. After a second "#" comes an anchor, and "#/" is the shell itself.
_ROUTE = re.compile(r"(!?/[^#]*)(?:#(.*))?", re.DOTALL)
_REFRESH = re.compile(r"""\s*[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.I | re.DOTALL)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")


class Parts(NamedTuple):
    scheme: str
    host: str  # with its port, if that is not the default
    path: str
    query: str


def resolve(href: str, base: str) -> str | None:
    """The absolute URL that a browser would go to, or None where it would refuse."""
    try:
        return ada_url.join_url(base, href) if base else ada_url.normalize_url(href)
    except ValueError:
        return None


def refresh_reference(value: str) -> str:
    """The reference in a Refresh header, or in the content of its `meta` element."""
    match = _REFRESH.match(value)
    return "".join(match.groups("")).strip() if match else ""


def is_web(url: str) -> bool:
    return url.startswith(("http://", "https://"))


@lru_cache(1 << 8)
def split(url: str) -> Parts:
    """The parts of a resolved http or https URL."""
    match = _PARTS.match(url)
    assert match, url
    return Parts(*match.groups(""))


def origin(url: str) -> str:
    parts = split(url)
    return f"{parts.scheme}://{parts.host}"


def site(url: str) -> str:
    """The host and port, with or without `www.` alike."""
    return split(url).host.removeprefix("www.")


def from_path(url: str) -> str:
    """All that follows the host."""
    return url[url.index("/", len("https://")) :]


def file_name(url: str) -> str:
    """The last segment of the path, decoded."""
    return unquote(split(url).path.rpartition("/")[2])


def extension(url: str) -> str:
    """The file name's extension in lower case, or "" (as for `v1.2`)."""
    match = re.search(r"\.([a-z][a-z0-9]{0,7}|7z)$", split(url).path.lower())
    return match[1] if match else ""


def without_port(host: str) -> str:
    return re.sub(r":\d+$", "", host)


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text) if "@" in text else text


def without_secrets(url: str) -> str:
    """A URL less its password, and less the tokens and signatures in its query."""
    address, _, query = without_credentials(url).partition("?")
    kept = "&".join(url_parameters.without_secrets(address, query.split("&"))) if query else ""
    return f"{address}?{kept}" if kept else address


def redacted(message: str) -> str:
    """A message, with no secret left in the URLs that it names."""
    return _IN_TEXT.sub(lambda found: without_secrets(found[0]), without_credentials(message))


def redacted_input(text: str) -> str:
    """What was typed as a URL but is none. A password in it may hold any character."""
    return without_secrets(re.sub(r"(?s)^(\w+:/+)?.*@", r"\1", text))


def requestable(url: str) -> str:
    """A resolved URL as the site wrote it, less its fragment and credentials."""
    url = url.partition("#")[0]
    return _CREDENTIALS.sub("", url, 1) if "@" in url.split("/", 3)[2] else url


def split_anchor(url: str) -> tuple[str, str]:
    """The page that a URL names, with any `#/path` or `#!/path` route, and the anchor within that page."""
    address, _, fragment = url.partition("#")
    if not address or not (found := fragment.startswith(("/", "!/")) and _ROUTE.match(fragment)):
        return address, fragment
    return address if found[1] in ("/", "!/") else f"{address}#{found[1]}", found[2] or ""


def route(url: str) -> str:
    """The URL's route, with its "#", or ""."""
    return "".join(split_anchor(url)[0].partition("#")[1:]) if "#" in url else ""


def route_as_path(url: str) -> str:
    """The URL that a route would be on a server, so that rules about paths and queries can judge it."""
    return origin(url) + found.lstrip("#!") if (found := route(url)) else url


def clean(url: str) -> str:
    """A resolved URL less its anchor, secrets, tracking parameters and session ids. A route stays."""
    scheme, host, path, query = split(url)
    if ";" in path:
        path = _PATH_SESSION.sub("", path)
    address = f"{scheme}://{host}{path}{query and _without_noise(path, query)}"
    if "#" not in url:
        return address
    route_path, _, route_query = route(url).partition("?")
    return address + route(f"{address}{route_path}{route_query and _without_noise(route_path, route_query)}")


def _without_noise(path: str, query: str) -> str:
    """What is left of a query, with its "?", or ""."""
    pairs = [pair for pair in query.split("&") if not _NOISE.match(pair)]
    kept = "&".join(url_parameters.without_secrets(path, pairs))
    return kept and f"?{kept}"


@lru_cache(1 << 15)
def key(url: str) -> str:
    """What two URLs of one page share: the clean URL less its scheme and `www.`."""
    bare = clean(url).partition("://")[2].removeprefix("www.")
    return _ESCAPE.sub(_one_spelling, bare) if "%" in bare else bare


def _one_spelling(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    is_plain = character.isascii() and (character.isalnum() or character in "-._~|`\\")
    return character if is_plain else escape[0].upper()
