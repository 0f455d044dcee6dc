import pytest

from archiver.fetch.pace import HostPace, retry_after


def test_the_gap_widens_once_for_each_round_of_refusals_and_recovers():
    pace = HostPace(1)
    pace.start(10)
    for _ in range(8):
        pace.slow_down(10, 10.5, None)
    assert pace.next_start == 12
    pace.slow_down(12, 12.5, None)
    assert pace.next_start == 13
    for _ in range(20):
        pace.recover()
    assert pace.next_start == 11


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("2", 2),
        ("1.5", 1.5),
        ("-3", 0),
        ("Thu, 01 Jan 1970 00:01:40 GMT", 60),
        ("soon", None),
        ("nan", None),
        ("", None),
    ],
)
def test_retry_after_takes_seconds_and_dates(header, seconds):
    assert retry_after(header, now=40) == seconds
