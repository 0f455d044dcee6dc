"""What clicking and scrolling bring to light, as the Markdown has it."""

import re

import pytest

from archiver.fetch import Request
from archiver.fetch.browser.rendering import BOUNDS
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


def test_an_endless_feed_ends_at_a_bound(read, monkeypatch):
    monkeypatch.setitem(BOUNDS, "loads of more content", 5)
    script = """let count = 0;
        m.innerHTML = '<div id=list></div><button id=more>Load more</button>';
        more.onclick = () => list.append(` ${count++} `)"""
    warning = "the page may have more: reading it stopped after 5 loads of more content"
    assert read(script, warning=warning)[0].split() == [str(number) for number in range(6)]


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


def test_rows_with_the_same_text_keep_their_places_under_a_home_made_scroll_bar(read):
    script = """m.innerHTML = `<div id=view style="height: 200px; overflow: hidden">
            <div id=list style="height: 900px; position: relative">`;
        (view.onscroll = () => {
            const first = Math.min(Math.floor(view.scrollTop / 30), 21);
            list.innerHTML = upTo(9).map((n) => n + first).map((n) =>
                `<div style="position: absolute; top: ${n * 30}px">${n % 3 ? 'ok' : `Run ${n}`}</div>`
            ).join('');
        })()"""
    assert read(script) == ["ok" if number % 3 else f"Run {number}" for number in range(30)]


@pytest.mark.parametrize(
    "growth",
    [
        """if (view.scrollTop + 250 > view.scrollHeight && next < 12) {
            view.append(...upTo(3).map(() => row(next++)));
        }""",
        """if (next == 0) view.append(...[9, 10, 11].map(row)), next = 9, view.scrollTop = 999;
        else if (view.scrollTop < 9 && view.children.length < 12) {
            for (const _ of upTo(3)) view.prepend(row(11 - view.children.length));
            view.scrollTop = 300;
        }""",
    ],
    ids=["at its end", "at its start"],
)
def test_a_box_that_grows_has_each_row_once(read, growth):
    script = f"""m.innerHTML = '<div id=view style="height: 200px; overflow: auto">';
        let next = 0;
        const row = (n) =>
            Object.assign(document.createElement('p'), {{innerText: `Row ${{n}}`, style: 'height: 99px'}});
        (view.onscroll = () => {{ {growth} }})()"""
    assert read(script) == rows(12)


def test_the_pages_of_a_table_become_one_table(read):
    script = """(window.draw = (page) => m.innerHTML = '<table><tr><th>Name<th>State' +
        upTo(5).slice(2 * page, 2 * page + 2).map((n) => `<tr><td><div>Row ${n}</div><td>ok`).join('') +
        `</table><div class=pagination>Page ${page}
        <button aria-label="Next page" ${page == 2 ? 'disabled' : ''} onclick="draw(${page + 1})">`)(0)"""
    lines = ["| Name | State |", "| --- | --- |", *(f"| {row} | ok |" for row in rows(5))]
    assert read(script) == ["\n".join(lines)]


def test_a_spinner_is_waited_out_however_long_its_timer(read):
    script = """m.innerHTML = '<h1>Tides</h1><div role=progressbar id=wheel>&nbsp;</div>';
        setTimeout(() => wheel.outerHTML = '<p>High at noon.', 60000)"""
    assert read(script) == ["# Tides", "High at noon."]


def test_what_moves_is_read_where_it_comes_to_rest(read):
    script = """m.innerHTML = '<p id=count></p><p id=slide>Slide 0';
        let frames = 0, turns = 0;
        (function animate() {
            count.textContent = `${1000 + ++frames} birds`;
            if (frames < 12) requestAnimationFrame(animate);
        })();
        setInterval(() => slide.textContent = `Slide ${'I'.repeat(++turns)}`, 500)"""
    assert read(script) == ["1012 birds", "Slide IIII"]


def test_a_components_styles_do_not_hide_the_rest_of_the_page(read):
    script = """m.innerHTML = '<p class=note>Outside</p><div id=part></div>';
        part.attachShadow({mode: 'open'}).innerHTML = '<style>.note {display: none}</style><p>Inside'"""
    assert read(script) == ["Outside", "Inside"]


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


def test_an_accordion_may_call_its_titles_tabs_and_name_an_action(read):
    script = """const names = ['Add a bird', 'Delete a bird'];
        (window.draw = (open) => m.innerHTML = '<div role=tablist>' + each(2, (n) =>
            `<div><div class=accordion-title role=tab aria-expanded=${n == open} onclick="draw(${n})">
            ${names[n]}</div>${n == open ? `<div role=tabpanel>Answer ${n}</div>` : ''}</div>`))()"""
    assert read(script) == ["**Add a bird**", "Answer 0", "**Delete a bird**", "Answer 1"]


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
