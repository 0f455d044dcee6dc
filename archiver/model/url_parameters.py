"""Query parameters that must not reach a visible file, and those that only defeat caches."""

import hashlib
import re

_CREDENTIAL = re.compile(
    r"((access|auth|id|refresh|private|oauth|bearer|api|security|sas)[-_]?token|api[-_]?key|access[-_]?key"
    r"|client[-_]?secret|passw(or)?d|jwt|x-(amz|goog|oss)-(?!meta)[\w-]+|awsaccesskeyid|googleaccessid"
    r"|key-pair-id|hdnts|__token__)=",
    re.IGNORECASE,
)
_SIGNATURE = re.compile(r"(signature|x-(amz|goog|oss)-signature|hmac)=.|sig=[\w%+/=.~-]{16,}$", re.IGNORECASE)
_EXPIRY = re.compile(r"(expires?|expiry|exp|validto|se|e)=\d", re.IGNORECASE)
# A signature, if an expiry stands beside it.
_DIGEST = re.compile(r"(sig|md5|hash|st|token)=.", re.IGNORECASE)
# What a signature covers besides the path, for CloudFront, Azure and their kin.
_SIGNED_TERMS = re.compile(r"(policy|sv|sp|sr|spr|ss|srt|sip|sk\w{1,3}|rsc[a-z]|validfrom)=", re.IGNORECASE)
# These may also be all that tells one page from another, as in /share?token=...
_MAYBE_CREDENTIAL = re.compile(
    r"(token|auth|secret|key|ticket)=(?!sha256-)((?=.*\d)[\w%+/=.~-]{16,})$", re.IGNORECASE
)
_STATIC_FILE = re.compile(
    r"\.(pdf|docx?|xlsx?|pptx?|od[tsp]|epub|rtf|csv|zip|png|jpe?g|gif|webp|avif|svg)$", re.IGNORECASE
)
_CACHE_BUSTER = re.compile(
    r"(v|ver|version|rev|t|ts|time(stamp)?|m|_|_?cb|(no)?cache|cachebust(er)?|build|h|hash|_?nonce)=[\w.-]*\d[\w.-]*"
    r"|\d{6,}|[0-9a-f]{8,}",
    re.IGNORECASE,
)


def without_secrets(path: str, pairs: list[str]) -> list[str]:
    """A query's `name=value` pairs, less credentials and signatures.

    A token that may identify the page is replaced by its digest, so that pages stay apart.
    """
    is_signed = any(map(_SIGNATURE.match, pairs)) or (
        any(map(_EXPIRY.match, pairs)) and any(map(_DIGEST.match, pairs))
    )
    dropped = (_CREDENTIAL, _SIGNATURE, _EXPIRY, _DIGEST, _SIGNED_TERMS) if is_signed else (_CREDENTIAL,)
    kept = []
    for pair in pairs:
        if any(pattern.match(pair) for pattern in dropped):
            continue
        if not (token := _MAYBE_CREDENTIAL.match(pair)):
            kept.append(pair)
        elif not _STATIC_FILE.search(path):
            kept.append(f"{token[1]}=sha256-{hashlib.sha256(token[2].encode()).hexdigest()[:12]}")
    return kept


def without_cache_busters(url: str) -> str:
    """A file's URL or key, less parameters such as `v=1700000000`. On a web page they may name the page."""
    address, _, query = url.partition("?")
    if not (query and _STATIC_FILE.search(address)):
        return url
    kept = "&".join(pair for pair in query.split("&") if not _CACHE_BUSTER.fullmatch(pair))
    return f"{address}?{kept}" if kept else address


def differ_in_cache_busters(first: str, second: str) -> bool:
    return "?" in first + second and without_cache_busters(first) == without_cache_busters(second)
