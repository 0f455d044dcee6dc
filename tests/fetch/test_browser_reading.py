"""What clicking and scrolling bring to light, as the Markdown has it."""

import re

import pytest

from archiver.fetch import Request
from tests.support.browsing import app, browsing, needs_browser
from tests.support.converting import markdown_of

pytestmark = needs_browser

HELPERS = "const upTo = (n) => [...Array(n).keys()], each = (n, make) => upTo(n).map(make).join('');"


@pytest.fixture(scope="module")
def browser():
    with browsing() as running:
        yield running


@pytest.fixture
def read(browser, site):
    """The blocks of the page's Markdown."""

    def run(script, body="", warning=""):
        site.pages["/"] = app(HELPERS + script, body)
        response = browser.fetch(Request(site.url(), render=True))
        assert response.warning == warning
        return markdown_of(response.body.read(), "html", site.url(), full_page=True).strip().split("\n\n")

    return run


def rows(count):
    return [f"Row {number}" for number in range(count)]


def test_a_feed_is_read_to_its_end(read, site):
    site.fallback = lambda seen: seen.path[1:]
    script = """let count = 0;
        m.innerHTML = '<div id=list></div><p id=end>Loading…';
        new IntersectionObserver(([entry]) => entry.isIntersecting && setTimeout(async () => {
            const row = await (await fetch('/' + count++)).text();
            list.insertAdjacentHTML('beforeend', `<p style="height: 1200px">Row ${row}`);
            if (count == 4) end.remove();
        }, 150)).observe(end)"""
    assert read(script) == rows(4)


def test_an_endless_feed_ends_at_a_bound(read):
    script = """let count = 0;
        m.innerHTML = '<div id=list></div><button id=more>Load more</button>';
        more.onclick = () => list.append(` ${count++} `)"""
    warning = "the page may have more: reading it stopped after 200 loads of more content"
    assert read(script, warning=warning)[0].split() == [str(number) for number in range(201)]


def test_a_virtual_list_keeps_the_rows_that_it_drops(read):
    script = """m.innerHTML = `<p id=counter></p><div id=view style="height: 200px; overflow: auto">
            <div id=list style="height: 1200px; position: relative"></div></div><p>End`;
        (view.onscroll = () => {
            const first = Math.min(Math.floor(view.scrollTop / 30), 32);
            counter.textContent = `From ${first}`;
            list.innerHTML = each(8, (n) =>
                `<div style="position: absolute; top: ${(first + n) * 30}px">Row ${first + n}</div>`);
        })()"""
    assert read(script) == ["From 32", *rows(40), "End"]


def test_rows_that_are_reused_out_of_order_are_kept_in_order(read):
    script = """m.innerHTML = '<div id=list style="margin-top: 300px; height: 4000px; position: relative">';
        const pool = upTo(15).map(() => list.appendChild(document.createElement('div')));
        (window.onscroll = () => {
            const first = Math.min(Math.floor(scrollY / 80), 35);
            for (const n of upTo(15).map((n) => n + first)) {
                pool[n % 15].style.cssText = `position: absolute; top: ${n * 80}px; height: 80px`;
                pool[n % 15].textContent = `Row ${n}`;
            }
        })()"""
    assert read(script) == rows(50)


def test_each_tab_is_kept_under_its_label_with_the_tabs_within_it(read):
    script = """const bar = (names, chosen, call) => '<div role=tablist>' + names.map((name) =>
            `<button role=tab aria-selected=${name == chosen} onclick="${call(name)}">${name}</button>`
        ).join('') + '</div>';
        window.draw = (system, tool = 'apt') => m.innerHTML =
            bar(['Linux', 'Mac'], system, (name) => `draw('${name}')`) +
            `<div role=tabpanel><p>For ${system}</p>` +
            (system == 'Mac' ? '' : bar(['apt', 'dnf'], tool, (name) => `draw('Linux', '${name}')`) +
                `<div role=tabpanel><pre>${tool} install</pre></div>`) + '</div><p>End';
        draw('Mac')"""
    linux = ["For Linux", "**apt**", "```\napt install\n```", "**dnf**", "```\ndnf install\n```"]
    assert read(script) == ["**Linux**", *linux, "**Mac**", "For Mac", "End"]


def test_home_made_tabs_that_fetch_their_panels(read, site):
    site.fallback = lambda seen: f"<p>Text of {seen.path}</p><p>Shared</p>"
    script = """m.innerHTML = '<div class=tabs><button>a</button><button>b</button></div><div id=panel>';
        for (const tab of m.querySelectorAll('button')) tab.onclick = async () => {
            panel.textContent = 'Loading…';
            panel.innerHTML = await (await fetch(tab.textContent)).text();
        }"""
    assert read(script) == ["**a**", "Text of /a", "Shared", "**b**", "Text of /b", "Shared"]


def test_an_accordion_that_shows_one_answer_at_a_time(read):
    script = """window.draw = (open) => m.innerHTML = each(3, (n) =>
            `<h3><button aria-expanded=${n == open} onclick="draw(${n})">Question ${n}</button></h3>` +
            (n == open ? `<p>Answer ${n}</p>` : ''));
        draw(1)"""
    assert read(script) == [text for n in range(3) for text in (f"### Question {n}", f"Answer {n}")]


def test_details_and_teasers_open_also_in_a_shadow_root(read):
    script = """const root = m.attachShadow({mode: 'open'});
        root.innerHTML = each(2, (n) => `<details name=one><summary>Part ${n}</summary></details>`) +
            '<p>It began… <a href=#>Read more</a></p>';
        for (const part of root.querySelectorAll('details')) part.ontoggle = () =>
            part.open ? part.append(`In ${part.textContent}`) : part.lastChild.remove();
        root.querySelector('a').onclick = () => root.querySelector('p').textContent = 'It began in May.'"""
    assert read(script) == ["**Part 0**", "In Part 0", "**Part 1**", "In Part 1", "It began in May."]


@pytest.mark.parametrize(("answer", "expected"), [("Reject all", "Closed"), ("Settings", "Open")])
def test_a_consent_dialog_goes_without_anything_accepted(read, site, answer, expected):
    body = f"""<div role=dialog>We use cookies. <button onclick="fetch('/accept')">Accept all</button>
        <button onclick="m.textContent = 'Closed'">{answer}</button></div>"""
    assert (read("m.textContent = 'Open'", body), site.paths) == ([expected], ["/"])


def test_only_controls_that_disclose_are_clicked(read, site):
    controls = """<button>Delete</button> <button aria-expanded=false>Remove item</button>
        <button>Next</button> <button aria-expanded=false aria-haspopup=menu>Account</button>
        <a href=/b role=tab>B</a> <a href=#/c>Show more</a> <a href=# data-method=post>Load more</a>
        <input type=checkbox aria-expanded=false>
        <form action=/send><button>Show more</button><button type=button id=safe>Show all</button></form>"""
    script = """m.textContent = 'Clicked:';
        addEventListener('click', ({target}) => target.seen ||= m.append(' ' + target.innerText) ?? 1, true);
        safe.onclick = () => { safe.form.requestSubmit(); safe.form.submit() }"""
    assert (read(script, controls)[0], site.paths) == ("Clicked: Show all", ["/"])


def test_a_click_that_leads_to_another_page_is_taken_back(read, browser, site):
    script = """(window.onpopstate = () => m.innerHTML = location.pathname == '/' ? `<h1>First</h1><button
            onclick="history.pushState(0, '', '/all'); onpopstate()">View all</button>` : '<h1>All</h1>')()"""
    assert read(script) == ["# First"]
    again = browser.fetch(Request(site.url(), render=True)).body.read().decode()
    assert re.findall('<link rel="next" href="(.*?)"', again) == [site.url("/all")]


def test_nothing_that_a_page_stores_reaches_the_next(read):
    script = """const names = (await indexedDB.databases()).length;
        m.append(`Found ${localStorage.length} ${sessionStorage.length} ${document.cookie.length} ${names}`);
        localStorage.a = sessionStorage.a = document.cookie = 'a=1'; indexedDB.open('a')"""
    assert read(script) == read(script) == ["Found 0 0 0 0"]
