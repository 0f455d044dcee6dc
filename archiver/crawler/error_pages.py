"""Replies that say 200, but are not the page: login forms, error pages and bot checks."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from archiver.model import urls

_LOGIN_PATH = re.compile(
    r"(^|[/.?&=_-])(log[-_]?[io]n|sign[-_]?[io]n|sso|saml2?|oauth2?|auth|authorize|authenticate)([/.?&=]|$)"
    r"|/sessions?/new|Special:UserLogin",
    re.IGNORECASE,
)
_NOT_FOUND = (
    r"(requested )?(page |file |article |content |document )?"
    r"(you( are|.re| were) looking for |you requested )?(was |is )?"
    r"(not found|(can ?not|can.t|could ?not|couldn.t) be found|does ?n.t exist)"
    r"|nothing( was)? found( here)?|no such page"
    r"|(we )?(can ?not|can.t|could ?not|couldn.t) find (that|this|the|your) page"
    r"|((die |diese )?seite )?(wurde )?(leider )?nichts? gefunden|(die |diese )?seite existiert nicht"
    r"|page (introuvable|non trouvée)|cette page n.existe pas|p[aá]gina (no|não) encontrada"
    r"|pagina (non trovata|niet gevonden|nu a fost găsită)|sidan (hittades inte|kunde inte hittas)"
    r"|siden \w+ ikke fun[nd]et|sivua ei löy(tynyt|dy)|az oldal nem található|η σελίδα δεν? βρέθηκε"
    r"|nie znaleziono strony|stránka nenalezena|sayfa bulunamadı|страница не найдена|сторінку не знайдено"
    r"|halaman tidak ditemukan|không tìm thấy trang|الصفحة غير موجودة|הדף לא נמצא"
    r"|(お探しの)?ページ[がは]見つかりません(でした)?|(页面|网页)(未找到|不存在)|找不到(页面|网页|頁面|網頁)"
    r"|페이지를 찾을 수 없습니다"
)
_STOCK_TITLE = re.compile(
    r"\W*(w?h?oops|sorry|uh.oh)?\W*(that |this |the )?((error|fehler|erreur|errore) )?(404|50[023])?\W*"
    rf"({_NOT_FOUND}|internal server error|bad gateway|service unavailable|(?<=404)( error)?)\W*(404\W*)?",
    re.IGNORECASE,
)
_TITLE_SEPARATOR = re.compile(r" [-–—|·»:/]+ |[|｜]")
_BOT_CHECK_TEXT = re.compile(
    r"(verify(ing)?|confirm|prove|checking|making sure)( that)? you(.re| are)( not)?( a)? (human|(ro)?bot)"
    r"|are you (a )?(human|robot)|checking your browser|just a moment\.\.\.|and cookies to continue"
    r"|ein mensch sind|kein roboter|(êtes|être) (un )?humain|(eres|es|é) (u[nm] )?(ser )?humano"
    r"|un essere umano|не робот|人間であること|ロボットではありません|人机验证|您是真人",
    re.IGNORECASE,
)
# What the common bot checks load.
_BOT_CHECK_SOURCE = re.compile(
    rb"_cf_chl_opt|captcha-delivery\.com|px-captcha|_Incapsula_Resource\?(SWUDNSAI|CWUDNSAI)|anubis_challenge"
    rb"|awsWafCookieDomainList|ddos-guard/js-challenge|sucuri_cloudproxy_js|\.well-known/sgcaptcha"
)
_ABOUT_ERRORS = re.compile(r"[45]0\d|error|found|status|unavailable|gateway", re.IGNORECASE)
_SURE_PHRASES = re.compile(
    r"(down for|under|undergoing|scheduled) maintenance|maintenance mode|be (right )?back (soon|shortly)"
    r"|(service|temporarily|site|currently) unavailable|internal server error|bad gateway|gateway time-?out"
    r"|(404|page) not found|error 404|access denied|403 forbidden|too many requests|something went wrong"
    r"|error establishing|database error|just a moment\.\.\.|attention required|checking your browser",
    re.IGNORECASE,
)
_LIKELY_WORDS = re.compile(
    r"\b(404|50[0234]|not found|maintenance|unavailable|error|oops|sorry)\b", re.IGNORECASE
)
_LONGEST_NOTICE = 1000  # characters of Markdown


def is_login_url(url: str) -> bool:
    return bool(_LOGIN_PATH.search(urls.key(url)))


def is_error_page(title: str, url: str, text: Callable[[], str]) -> bool:
    """Whether a short page has a stock phrase of failure as its title, at a URL that is not about errors."""
    phrase = next(filter(_STOCK_TITLE.fullmatch, _TITLE_SEPARATOR.split(title)), "")
    if not phrase or _ABOUT_ERRORS.search(urls.split(url).path):
        return False
    is_asked_for = _letters(phrase) in _letters(unquote(urls.from_path(url))) and not phrase.isdigit()
    return not is_asked_for and len(text()) < _LONGEST_NOTICE


def is_bot_check(title: str, text: str, source: Callable[[], bytes]) -> bool:
    """For a page with next to no links."""
    return len(text) <= _LONGEST_NOTICE and bool(
        _BOT_CHECK_TEXT.search(f"{title} {text}") or _BOT_CHECK_SOURCE.search(source())
    )


def may_be_notice(text: str) -> bool:
    """Whether a page's title and text are short, and have a word of failure."""
    return len(text) <= _LONGEST_NOTICE and bool(_SURE_PHRASES.search(text) or _LIKELY_WORDS.search(text))


def has_become_notice(before: str, after: str) -> bool:
    """Whether a page's title and text have turned into a short notice of failure."""
    if len(after) > _LONGEST_NOTICE:
        return False
    if _SURE_PHRASES.search(after) and not _SURE_PHRASES.search(before[:_LONGEST_NOTICE]):
        return True
    return 4 * len(after) < len(before) and bool(_LIKELY_WORDS.search(after))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
