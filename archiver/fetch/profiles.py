"""The headers that go with each User-Agent."""

from archiver.fetch.decompression import ACCEPTED
from archiver.version import VERSION

_CHROME = 156
_FIREFOX = 153

NAVIGATION_HEADERS = {
    "Upgrade-Insecure-Requests": "1",
    "Sec-Fetch-Site": "none",
    "Sec-Fetch-Mode": "navigate",
    "Sec-Fetch-User": "?1",
    "Sec-Fetch-Dest": "document",
}
_DEFAULT = {
    "User-Agent": f"archiver/{VERSION}",
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Encoding": ACCEPTED,
}
_PROFILES = {
    "chrome": {
        "Sec-Ch-Ua": f'"Chromium";v="{_CHROME}", "Google Chrome";v="{_CHROME}", "Not_A Brand";v="24"',
        "Sec-Ch-Ua-Mobile": "?0",
        "Sec-Ch-Ua-Platform": '"Windows"',
        "User-Agent": "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
        f"Chrome/{_CHROME}.0.0.0 Safari/537.36",
        "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,image/apng,"
        "*/*;q=0.8,application/signed-exchange;v=b3;q=0.7",
        **NAVIGATION_HEADERS,
        "Accept-Encoding": ACCEPTED,
        "Accept-Language": "en-US,en;q=0.9",
    },
    "firefox": {
        "User-Agent": f"Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:{_FIREFOX}.0) "
        f"Gecko/20100101 Firefox/{_FIREFOX}.0",
        "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
        "Accept-Language": "en-US,en;q=0.9",
        "Accept-Encoding": ACCEPTED,
        **NAVIGATION_HEADERS,
    },
}


def profile_headers(user_agent: str) -> dict[str, str]:
    """For a profile's name, any other User-Agent, or none."""
    user_agent = user_agent.strip()
    return _PROFILES.get(user_agent.lower()) or _DEFAULT | ({"User-Agent": user_agent} if user_agent else {})
