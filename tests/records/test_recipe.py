import pytest

from archiver import testing
from archiver.model.errors import UsageError
from archiver.records.fields import Field
from archiver.records.recipe import load_recipe, recipe_text


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "r.toml").write_bytes(text.encode(encoding))
        return load_recipe(tmp_path / "r.toml")

    return load


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no kind of page"),
        ("[pages.a", "not valid TOML"),
        ("[page.a]", "unknown key 'page'; did you mean pages?"),
        ("pages.a = 1", "pages.a: it must be a table"),
        ('[pages."../a"]', "may hold only letters"),
        ("[pages.a]\n[pages.A]", "differ only in case"),
        ('[pages.a]\nmatch = "catalog/"', "begin it with / or *"),
        ('[pages.a]\nfollow = { a = "b" }', "pages.a.follow: the tag 'b' has no route"),
        ('[pages.a]\nfollow = { a.next = "a" }', "selectors in quotes"),
        ('[pages.a]\neach = "li["', "'li[' is not a selector"),
        ('[pages.a]\nfields.x = "a::text"', "pages.a.fields.x: 'a::text' is not a selector"),
        ('[pages.a]\nfields.x = "svg|a"', "is not a selector"),
        ("[pages.a]\nfields.x = {}", "it needs one of"),
        ('[pages.a]\nfields.x = { css = "a", optinal = true }', "did you mean optional?"),
        ('[pages.a]\nfields.x = { css = "a", many = "yes" }', "many must be true or false"),
        ('[pages.a]\nfields.x = { css = "a", type = "money" }', "type must be one of"),
        ('[pages.a]\nfields.x = { pattern = "(" }', "is not a regular expression"),
        ('[pages.a]\nfields.x = { pattern = "(a)(b)" }', "several groups"),
        ('[pages.a]\nfields.x = { ask = "Who?" }', "ask needs --model-url"),
        ('[pages.a]\nfields.x = { ask = "When?", type = "date", format = "%d/%m" }', "ask takes no format"),
    ],
)
def test_a_faulty_recipe_is_refused_with_the_place_and_cause(load, text, message):
    with pytest.raises(UsageError) as raised:
        load(text)
    assert message in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recipe_is_read_as_windows_saves_it(load, encoding):
    router = load('[pages.a]\r\nfields."größe" = "p"\r\n', encoding)
    assert testing.handle(router, "<p>S").records[0].value == {"größe": "S"}


def test_only_a_kind_that_nothing_leads_to_takes_all_other_pages(load):
    router = load(
        '[pages.list]\nfollow = { ".next" = "list", "li a" = "item" }\n[pages.item]\nfields.x = "p"'
    )
    assert [route.tag for route in router.routes_for("https://example.test/")] == ["list"]


def test_a_kind_follows_only_its_links_even_where_there_are_none(load):
    result = testing.handle(load('[pages.a]\nskip = true\nfollow = { ".next" = "a" }'), "<a href=x>x</a>")
    assert (result.follows, result.skip) == ([], True)


def test_a_written_recipe_loads_as_the_same_fields(load):
    fields = {
        "a b": Field("a[rel='x']", pattern='"(\\d+)\x7f', own=True, line=-1, optional=True),
        "é": Field(label='The "😀"', split="\n", many=True),
    }
    assert load(recipe_text("page", "/a/*", fields)).routes[0].handler.fields == fields
