import pytest

from archiver.library.editions import edition_hint


def pages(**folders):
    """For each value, two pages in each of its folders. The first page is the start."""
    urls = [
        (f"https://example.com{pattern.format(page)}", name.replace("_", "-").replace("v", "1."))
        for name, patterns in folders.items()
        for pattern in patterns.split()
        for page in "ab"
    ]
    return [(url, name, min(place, 1)) for place, (url, name) in enumerate(urls)]


@pytest.mark.parametrize(
    ("found", "hint"),
    [
        (
            pages(en="/{} /docs/{}", fr="/fr/{} /fr/docs/{}"),
            "2 languages (en, fr); to keep only en: --exclude '/fr/*'",
        ),
        (
            pages(de="/{}.de.html", en="/{}.en.html"),
            "2 languages (de, en); to keep only de: --exclude '*.en.*'",
        ),
        (pages(en="/{}", ja="/{}?hl=ja"), "2 languages (en, ja); to keep only en: --exclude '*=ja*'"),
        (pages(en="/{}", fr="/{}"), "2 languages (en, fr)"),
        (pages(en="/{}", en_US="/blog/{}"), ""),
        (
            pages(en="/en/{}", **{f"l{n:02}": f"/l{n}/{{}}" for n in range(30)}),
            "31 languages (en, l29, l28, l27, l26, l25, ...); to keep only en: --include '/en/*'",
        ),
    ],
)
def test_several_languages_are_named_with_the_flags_that_keep_the_first(found, hint):
    assert edition_hint("language", found) == (hint and f"the archive holds {hint}")


def test_the_current_version_is_kept_where_the_start_page_states_none():
    found = pages(v0="/docs/1.0/{}", Next="/docs/next/{}", v5="/docs/{}")
    assert edition_hint("version", [(url, name, 1) for url, name, _ in found]) == (
        "the archive holds 3 versions (1.5, 1.0, Next); to keep only 1.5:"
        " --exclude '/docs/1.0/*' --exclude '/docs/next/*'"
    )


def test_the_flag_spares_the_rest_of_a_folder_that_holds_an_old_version():
    assert edition_hint("version", pages(v5="/manual/{}", v0="/news/old/{}")).endswith(" '/news/old/*'")
