"""A fetcher that obeys robots.txt, keeps each host's gap and retries. Its calls block while they wait."""

import random
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from archiver.fetch import Fetcher, Request, Response, statuses
from archiver.fetch.pace import HostPace, retry_after
from archiver.fetch.robots import Robots
from archiver.model import limits, urls
from archiver.model.errors import FetchError
from archiver.model.settings import Settings

_FIRST_BACKOFF = 0.5
_LONGEST_BACKOFF = 60
_NOTABLE_PAUSE = 5


@dataclass
class _Host:
    pace: HostPace
    slots: threading.Semaphore
    turn: threading.Lock = field(default_factory=threading.Lock)  # held by the request that goes next


class PoliteFetcher:
    """Once `stopping` is set, every wait ends with a FetchError."""

    def __init__(
        self, fetcher: Fetcher, settings: Settings, stopping: threading.Event, note: Callable[[str], object]
    ) -> None:
        self._fetcher = fetcher
        self._settings = settings
        self._stopping = stopping
        self._note = note  # tells the user of a long wait
        self._agents = ("archiver", *(identity.user_agent for identity in settings.identities))
        self._hosts: dict[str, _Host] = {}
        self._robots: dict[str, Robots] = {}
        self._robots_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def fetch(self, request: Request) -> Response:
        if not self._settings.ignore_robots:
            self.robots(urls.origin(request.url)).check(request.url)
        return self._with_retries(request)

    def robots(self, origin: str) -> Robots:
        with self._robots_locks[origin]:
            if origin not in self._robots:
                self._robots[origin] = self._read_robots(origin)
            return self._robots[origin]

    def _read_robots(self, origin: str) -> Robots:
        robots, pace = Robots(origin, self._with_retries, self._agents), self._host(origin).pace
        if robots.ignored_because:
            self._note(f"{origin}/robots.txt counts as missing: {robots.ignored_because}")
        if self._settings.ignore_robots or not robots.crawl_delay:
            pace.skip_gap()  # a small static file is no load worth a pause
        elif robots.crawl_delay > limits.LONGEST_PAUSE_SECONDS:
            wait = f"robots.txt asks for {robots.crawl_delay / 60:.0f} minutes between requests"
            robots.failure = FetchError(f"{wait} (--ignore-robots overrules that)", "robots")
        elif 1000 * robots.crawl_delay > self._settings.delay_ms:
            pace.require(robots.crawl_delay)
            self._note(f"{origin}/robots.txt asks for {robots.crawl_delay:g} s between requests")
        return robots

    def _with_retries(self, request: Request) -> Response:
        for attempt in range(self._settings.retries if request.method == "GET" else 0):
            try:
                response = self._paced(request)
                if not statuses.is_transient(response.status):
                    return response
            except FetchError as error:
                if not error.retryable:
                    raise
            self._sleep(
                min(_FIRST_BACKOFF * 2 ** min(attempt, 10), _LONGEST_BACKOFF) * random.uniform(0.8, 1.2)
            )
        return self._paced(request)

    def _paced(self, request: Request) -> Response:
        host = self._host(request.url)
        with host.slots:
            started = self._await_turn(host)
            request.on_send()
            response = self._fetcher.fetch(request)
            if response.status in statuses.OVERLOADED:
                pause = retry_after(response.headers.get("retry-after", ""), time.time())
                if (
                    pause
                    and _NOTABLE_PAUSE <= pause <= limits.LONGEST_PAUSE_SECONDS
                    and host.pace.paused_until < started
                ):
                    self._note(f"{urls.site(request.url)} asks for a pause of {pause:.0f} s")
                host.pace.slow_down(started, time.monotonic(), pause)
            else:
                host.pace.recover()
        return response

    def _await_turn(self, host: _Host) -> float:
        with host.turn:
            while (now := time.monotonic()) < host.pace.next_start:
                if (pause := host.pace.paused_until - now) > limits.LONGEST_PAUSE_SECONDS:
                    raise FetchError(
                        f"the host asks for a pause of {pause / 60:.0f} minutes", "http", status_code=429
                    )
                self._sleep(min(host.pace.next_start - now, _LONGEST_BACKOFF))
            self._sleep(0)
            host.pace.start(now)
            return now

    def _sleep(self, seconds: float) -> None:
        if self._stopping.is_set() or (seconds and self._stopping.wait(seconds)):
            raise FetchError("the run was stopped")

    def _host(self, url: str) -> _Host:
        site = urls.site(url)
        if site not in self._hosts:
            pace = HostPace(self._settings.delay_ms / 1000)
            self._hosts.setdefault(site, _Host(pace, threading.Semaphore(self._settings.concurrency)))
        return self._hosts[site]
