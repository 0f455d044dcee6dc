"""Whether requesting a URL could change something on the site, judged by the URL alone, on any software."""

import re
from enum import StrEnum
from functools import lru_cache
from urllib.parse import unquote, unquote_plus

from archiver.model import urls


class Action(StrEnum):
    """The evidence that a URL acts."""

    TOKEN = "token"  # an anti-forgery token, which only a request that changes something needs
    PARAMETER = "parameter"  # a parameter that gives a command other than to read
    ADMIN = "admin"  # an administration area
    PATH = "path"  # a path that gives a command, such as /posts/7/delete


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_ANTI_FORGERY_NAME = _pattern(
    r".*([cx]srf|nonce|forgery).*|sectok|sesskey|sesc|fkey|_token|_xftoken|form[-_]?(key|hash|token)|logout(key|hash)"
    r"|(my_)?post_?key|(authenticity|security|atl|sec|request_?verification|__requestverification)[-_]?token"
)
# These also sign downloads and number the pages of lists, so the value and the rest of the URL decide.
_TOKEN_NAME = _pattern(r"(?!.*(page|next|prev|continu|cursor|resum))(.*token|tok|tkn|hash|authkey)")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])\S{6,}|[\w+/=-]{16,}|\d{8,}")
# These name records too, so the value must be plainly a secret.
_KEY_NAME = _pattern(r"auth|secret|security|verify|verification|check(sum|code)?|sig|signature|h?mac|\w*_key")
_SECRET = _pattern(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{10,}|(?=.*\d)[\w+/=]{20,}")
_RANDOM_NAME = _pattern(r"[0-9a-f]{32}")  # Joomla's token is the name, and its value is 1
_EXPIRY_NAME = _pattern(r"(x-\w+-)?(expires?(_at)?|expiry|exp|signature|sig)")

_COMMAND_NAME = _pattern(
    r"([\w@:]*[-_.@:])?action\d?|fuseaction|do|act|cmd|command|op|operation|task|_method"
)
_COMMAND_OR_VIEW_NAME = _pattern(r"a|sa|mode|method|func|function|event|submit")
_READING = _pattern(
    r"(.*[./])?_?((view|show|display|list|browse|download|get|fetch|export)[\w-]*|read(more)?|index|search"
    r"|raw|dl|file|attach(ment)?|dlattach|image|thumb(nail)?|default|main|home|page|article|details?|item|post"
    r"|entry|topic|thread|forum|category|gallery|news|about|contact|help|faq|pages|sitemap\w*|feed|rss|\d*)"
)
_CHANGING_WORDS = (
    "delete|del|destroy|remove|trash|purge|reset|restore|revert|rollback|(un|dis)?approve|reject|cancel"
    "|(un)?(subscribe|publish|watch|lock|ban|block|follow|like|star|pin|flag)|(up|down)?vote"
    "|(de)?activate|enable|disable|toggle|mark[-_]?(as[-_]?|all[-_]?)?(un)?read|add[-_]?to[-_]?\\w+"
)
# These are nouns too, as in /watch/7 or ?block=7, so they need more evidence.
_NOUN = _pattern(r"watch|lock|ban|block|star|pin|flag|reset|vote")
_LOG_OUT_WORDS = r"(\w+[-_]|user)?(log|sign)[-_]?(out|off)"
_CHANGING = _pattern(rf"({_CHANGING_WORDS})([-_]?(id|item|post|comment|user|all))?|{_LOG_OUT_WORDS}")
_SCRIPT = r"(\.(php|aspx?|jsp|cgi|pl|do|action))?"
_COMMAND_SEGMENT = _pattern(rf"({_CHANGING_WORDS}|edit)([-_]?(item|post|comment|user))?{_SCRIPT}")
_RECORD_WORDS = "delete|del|destroy|remove|purge|edit"
# Such as delete_entry, ci_edit or removeUser, which the query gives a record to.
_COMPOUND_COMMAND = _pattern(
    rf"(({_RECORD_WORDS})[-_][a-z]+|[a-z]+[-_]({_RECORD_WORDS})(page)?|({_RECORD_WORDS})page|(wiki|page)edit"
    rf"|(?-i:({_RECORD_WORDS})[A-Z][a-z]+)){_SCRIPT}"
)
_COMMAND_LABEL = _pattern(r"\W*(\w+)(( this)? (page|topic|post|entry|source))?\W*")
_DESTRUCTIVE_SEGMENT = _pattern(rf"(delete|destroy|unsubscribe){_SCRIPT}|{_LOG_OUT_WORDS}({_SCRIPT}|\.html?)")
_LOG_OUT_SEGMENT = _pattern(r"(log|sign)[-_]?(out|off)(\.\w+)?")
_LOG_OUT_LABEL = _pattern(r"(log|sign) ?(out|off)|abmelden|(se )?déconne\w+|cerrar sesión|выйти|ログアウト")
_ID = _pattern(r"\d+|[0-9a-f]{8}[0-9a-f-]{8,}")
_DATED = re.compile(r"/(19|20)\d\d/")

_KNOWN_ADMIN_AREA = re.compile(r"//[^?]*/wp-admin/")
_ADMIN_PROGRAM = _pattern(r"phpmyadmin|admincp|modcp")
_ADMIN_LABEL = _pattern(r"(site )?admin( (panel|area|console))?|site administration|administer")
_ADMIN_SEGMENT = _pattern(r"_?admin|administrator|adm|admin\.(php|aspx?|jsp|cgi)")
# Beneath one of these, a segment is the name of a text.
_LIBRARY_SEGMENT = _pattern(
    r"wikis?|docs?|documentation|manuals?|guides?|handbook|help|kb|faq|ref|reference|tutorials?|learn|glossary"
    r"|commands|blog|news|articles?|tags?|category|authors?|latest|stable"
)
_WIKI_SEGMENTS = ("wiki", "wikis")
_DOWNLOAD_WORD = _pattern(
    r"(.*[-_])?(downloads?|dl|attachments?|files?|getfile|fetch|media|uploads?|blobs?|export)([-_]\w+)?(\.\w+)?"
)
_FILE_NAME = _pattern(
    r".+\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|[ct]sv|txt|md|zip|t?gz|png|jpe?g|gif|webp|avif|svg|mp[34])"
)


@lru_cache(1 << 12)
def acts(url: str, *, is_download: bool = False) -> Action | None:
    """The evidence that a request for the URL could change something, if there is any that no article has.

    `is_download` says that the URL is known to give a file, so that a signature is no surprise.
    """
    if "?" in url:
        if any(_is_command(name, value) for name, value in _parameters(url)):
            return Action.PARAMETER
        if has_token(url, is_download=is_download):
            return Action.TOKEN
    return Action.ADMIN if _KNOWN_ADMIN_AREA.search(url) else None


def has_token(url: str, *, is_download: bool = False) -> bool:
    """Whether the URL has an anti-forgery token, as opposed to the signature of a download."""
    parameters = _parameters(url)
    has_anti_forgery = any(
        _ANTI_FORGERY_NAME.fullmatch(name) or (value == "1" and _RANDOM_NAME.fullmatch(name))
        for name, value in parameters
    )
    has_other = any(
        (_TOKEN_NAME.fullmatch(name) and _RANDOM.fullmatch(value))
        or (_KEY_NAME.fullmatch(name) and _SECRET.fullmatch(value))
        for name, value in parameters
    )
    if not (has_anti_forgery or has_other):
        return False
    if any(map(_COMMAND_SEGMENT.fullmatch, (*_segments(url), *_commands(url)))):
        return True
    if names_download(url):
        return False
    is_signed = is_download or any(
        _EXPIRY_NAME.fullmatch(name) or _DOWNLOAD_WORD.fullmatch(name) or _FILE_NAME.fullmatch(value)
        for name, value in parameters
    )
    return has_anti_forgery or not is_signed


def is_token_field(name: str) -> bool:
    """Whether a hidden input or a `meta` element of this name holds an anti-forgery token."""
    return bool(_ANTI_FORGERY_NAME.fullmatch(name))


def names_download(url: str) -> bool:
    """Whether the URL ends in the name of a file, or its last word or its command asks for one."""
    segments = _segments(url)
    last_word = next((segment for segment in reversed(segments) if not _ID.fullmatch(segment)), "")
    words = (last_word, *_commands(url))
    return bool(_FILE_NAME.fullmatch(segments[-1])) or any(map(_DOWNLOAD_WORD.fullmatch, words))


@lru_cache(1 << 12)
def path_acts(url: str, *, logged_in: bool) -> Action | None:
    """Weaker evidence, from the words of the path. Do not ask about a URL that is known to be an article."""
    segments = _segments(url)
    library = next(
        (place for place, name in enumerate(segments) if _LIBRARY_SEGMENT.fullmatch(name)), len(segments)
    )
    is_admin = _is_admin_area(segments[:library], url, logged_in)
    before_texts = segments if is_admin else segments[:library]
    if _commands_record(segments, url, logged_in or len(before_texts) == len(segments)):
        return Action.PATH
    if logged_in and (
        any(map(_DESTRUCTIVE_SEGMENT.fullmatch, before_texts))
        or _ends_in_command(segments, before_texts, url)
    ):
        return Action.PATH
    return Action.ADMIN if is_admin else None


def _is_admin_area(segments: list[str], url: str, logged_in: bool) -> bool:
    name = _segments(url)[-1]
    if name.endswith((".html", ".htm")) or _FILE_NAME.fullmatch(name):
        return False
    named = segments if logged_in else segments[:1]
    return any(map(_ADMIN_SEGMENT.fullmatch, named)) or any(map(_ADMIN_PROGRAM.fullmatch, segments))


def _commands_record(segments: list[str], url: str, may_follow_id: bool) -> bool:
    """Whether the URL has a command and a record's number, as in /delete/7, /posts/7/delete, /del?id=7."""
    if _DATED.search(urls.split(url).path):
        return False
    *folders, last = segments
    if _ID.fullmatch(last):
        return bool(folders) and _is_verb(folders[-1])
    if may_follow_id and len(folders) > 1 and _ID.fullmatch(folders[-1]) and _COMMAND_SEGMENT.fullmatch(last):
        return True
    names = [name.lower() for name, _ in _parameters(url)]
    # No article is a script with a command for a name, so any parameter will do for that.
    names_a_record = bool(names) if "." in last else any(name.endswith("id") for name in names)
    return names_a_record and (_is_verb(last) or bool(_COMPOUND_COMMAND.fullmatch(last)))


def _ends_in_command(segments: list[str], before_texts: list[str], url: str) -> bool:
    """Whether a command has something to act on, as in /cart/kettle/remove or /remove?name=kettle."""
    last, beneath = segments[-1], segments[len(before_texts) :]
    follows_wiki_page = len(beneath) > 2 and beneath[0].lower() in _WIKI_SEGMENTS and last.islower()
    if beneath and not follows_wiki_page:
        return False
    if "?" in url and _COMPOUND_COMMAND.fullmatch(last):
        return True
    return _is_verb(last) and ("?" in url or len(segments) > 1) and not _DATED.search(urls.split(url).path)


def _is_verb(segment: str) -> bool:
    return bool(_COMMAND_SEGMENT.fullmatch(segment)) and not _NOUN.fullmatch(segment)


def commands_page(url: str, label: str) -> bool:
    """Whether a link's text is the command that precedes a page's name in its path, as in /edit/Heron."""
    if not (words := _COMMAND_LABEL.fullmatch(label)) or not _is_verb(words[1]):
        return False
    *folders, name = _segments(url)
    folders = [folder.lower().lstrip("_") for folder in folders if folder.lower() not in _WIKI_SEGMENTS]
    is_text = name.endswith((".html", ".htm")) or any(map(_LIBRARY_SEGMENT.fullmatch, folders))
    return words[1].lower() in folders and not is_text


def opens_admin_area(url: str, label: str) -> bool:
    """Whether a link's text says so, and it leads to no text on the subject."""
    return bool(_ADMIN_LABEL.fullmatch(label)) and not any(map(_LIBRARY_SEGMENT.fullmatch, _segments(url)))


def logs_out(url: str, label: str) -> bool:
    """Whether a link's last segment or its text says so, and it leads to no text on the subject."""
    *folders, name = _segments(url)
    says_so = _LOG_OUT_SEGMENT.fullmatch(name) or _LOG_OUT_LABEL.fullmatch(label)
    return bool(says_so) and not any(map(_LIBRARY_SEGMENT.fullmatch, folders))


def _segments(url: str) -> list[str]:
    return unquote(urls.split(url).path).strip("/").split("/")


def _commands(url: str) -> list[str]:
    return [value for name, value in _parameters(url) if _COMMAND_NAME.fullmatch(name)]


def _parameters(url: str) -> list[tuple[str, str]]:
    pairs = (pair.partition("=") for pair in re.split("[&;]", urls.split(url).query) if pair)
    return [(unquote_plus(name), unquote_plus(value)) for name, _, value in pairs]


def _is_command(name: str, value: str) -> bool:
    if _COMMAND_NAME.fullmatch(name):
        return not _READING.fullmatch(value) or any(map(_CHANGING.fullmatch, re.split(r"[-_./]", value)))
    if _COMMAND_OR_VIEW_NAME.fullmatch(name):
        return bool(_CHANGING.fullmatch(value))
    is_verb = _CHANGING.fullmatch(name) and not _NOUN.fullmatch(name)
    return bool(is_verb or _COMMAND_NAME.fullmatch(name.partition("[")[0]))
