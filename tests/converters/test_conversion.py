import pytest

from archiver.converters import registry
from archiver.model.errors import ConversionError
from tests.support.converting import draft_of, markdown_of


def test_a_page_may_break_off_anywhere():
    page = '<p>Herons</p><META name="a" content=b>'
    for length in range(len("<p>Herons</p><M"), len(page)):
        assert markdown_of(page[:length], "html") == "Herons\n"


def failing_reader(error):
    def read(source):
        raise error

    return lambda format: read


def test_a_panic_in_a_native_library_fails_only_that_file(monkeypatch):
    panic = type("PanicException", (BaseException,), {})("index out of range")
    monkeypatch.setattr(registry, "reader", failing_reader(panic))
    with pytest.raises(ConversionError, match="cannot be read as html: PanicException: index out of range"):
        draft_of("", "html")


def test_an_interruption_is_not_taken_for_a_damaged_file(monkeypatch):
    monkeypatch.setattr(registry, "reader", failing_reader(KeyboardInterrupt()))
    with pytest.raises(KeyboardInterrupt):
        draft_of("", "html")
