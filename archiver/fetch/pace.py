"""When the next request to one host may start."""

import math
from email.utils import parsedate_to_datetime

_FIRST_EXTRA_GAP = 0.1
_RECOVERY = 0.7  # the share of the extra gap that is left after each good answer


class HostPace:
    """All times are seconds on one monotonic clock."""

    def __init__(self, gap: float) -> None:
        self._least_gap = gap
        self._extra = 0.0
        self._last_start = self._widened_at = self.paused_until = -math.inf

    @property
    def next_start(self) -> float:
        return max(self._last_start + self._least_gap + self._extra, self.paused_until)

    def require(self, gap: float) -> None:
        self._least_gap = max(self._least_gap, gap)

    def start(self, now: float) -> None:
        self._last_start = now

    def skip_gap(self) -> None:
        """Let the next request start at once, unless the host has said that it is overloaded."""
        if not self._extra:
            self._last_start = -math.inf

    def slow_down(self, started: float, now: float, retry_after: float | None) -> None:
        """The host said that it is overloaded, to a request sent at `started`."""
        if retry_after is not None:
            self.paused_until = max(self.paused_until, now + retry_after)
        if started > self._widened_at:  # those sent earlier say nothing about the new gap
            self._widened_at = now
            widest = max(2.0, 10 * self._least_gap)
            self._extra = min(max(2 * self._extra, self._least_gap, _FIRST_EXTRA_GAP), widest)

    def recover(self) -> None:
        self._extra = self._extra * _RECOVERY if self._extra > 0.005 else 0


def retry_after(header: str, now: float) -> float | None:
    """The seconds that a Retry-After header asks for. `now` is the time since the epoch."""
    try:
        seconds = float(header)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(header.replace("-0000", "GMT")).timestamp() - now
        except (ValueError, OverflowError):
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
