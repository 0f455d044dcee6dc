import contextlib
import importlib.util
import re
import select
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from archiver.fetch import Request, Response
from archiver.fetch.browser import BrowserFetcher
from archiver.fetch.browser.executable import find_chromium
from archiver.model.errors import FetchError, UsageError
from archiver.model.settings import Settings
from tests.support.browsing import app, browsing, needs_browser
from tests.support.fetching import failure, fetcher
from tests.support.server import Reply, Site, hang, redirect


def javascript(source):
    return Reply(source, headers={"Content-Type": "text/javascript"})


def main(response):
    return re.search('<main id="m">(.*)</main>', response.body.read().decode())[1]


@pytest.fixture(scope="module")
def browser():
    with browsing() as running:
        yield running


@pytest.fixture
def render(browser, site):
    def run(page, path="/"):
        site.pages[path] = page
        return browser.fetch(Request(site.url(path), render=True))

    return run


def test_a_missing_playwright_says_what_to_install(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r'archiver\[browser\].* install .*"playwright>='):
        BrowserFetcher(None, None, Settings())


def test_a_missing_browser_says_what_to_install(monkeypatch, tmp_path):
    with pytest.raises(UsageError, match="there is no browser to run at"):
        find_chromium(str(tmp_path / "none"))
    monkeypatch.setattr("shutil.which", lambda command: None)
    with pytest.raises(UsageError, match="apt install chromium"):
        find_chromium("")


def test_browsers_are_found_in_their_usual_places_and_the_lightest_first(monkeypatch, tmp_path):
    for variable in ("PATH", "HOME", "LOCALAPPDATA", "PLAYWRIGHT_BROWSERS_PATH"):
        monkeypatch.setenv(variable, str(tmp_path))
    for place in [
        "Microsoft/Edge/Application/msedge.exe",
        "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "chromium-999/chrome-linux/chrome",
        "chromium-1200/chrome-linux64/chrome",
        "google-chrome",
        "chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell",
    ]:
        (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / place).touch(0o755)
        assert find_chromium("") == str(tmp_path / place)


@needs_browser
def test_only_html_that_is_asked_for_starts_the_browser(site):
    site.pages |= {"/": app(""), "/pdf": "%PDF-1.7 <<>>", "/data": b"<a/>", "/moved": redirect("/")}
    site.pages["/xhtml"] = Reply("<html><title/></html>", headers={"Content-Type": "application/xhtml+xml"})
    with browsing(browser=sys.executable) as broken, fetcher(site.url()) as http:
        for request in [Request(site.url(path), render=path != "/") for path in [*site.pages, "/missing"]]:
            assert broken.fetch(request) == http.fetch(request)
        with pytest.raises(UsageError, match="does not start as a Chromium browser"):
            broken.fetch(Request(site.url(), render=True))


@needs_browser
def test_a_page_is_returned_as_its_scripts_built_it_in_utf_8(render, site):
    source = "<meta charset=shift_jis><title>鷺</title><noscript>Enable scripts</noscript><body>"
    source += "<script src=app.js></script>"
    site.pages["/app.js"] = javascript("document.body.innerHTML = '<a href=next>é</a>'")
    response = render(Reply(source.encode("shift_jis"), headers={"Content-Type": "text/html"}))
    assert (response.status, response.headers, response.warning) == (
        200,
        {"content-type": "text/html; charset=utf-8"},
        "",
    )
    assert response.body.read().decode() == (
        '<!DOCTYPE html><html><head><meta charset="utf-8"><title>鷺</title></head>'
        '<body><a href="next">é</a></body></html>'
    )
    assert site.paths == ["/", "/app.js"]


@needs_browser
def test_content_from_timers_posts_and_redirects_is_waited_for(render, site):
    site.pages |= {"/old": redirect("/api", 307), "/api": lambda seen: seen.wait(0.6) or seen.body}
    script = """await new Promise(done => setTimeout(done, 900));
        m.append(await (await fetch('/old', {method: 'POST', body: 'heron'})).text())"""
    assert main(render(app(script))) == "heron"
    assert {seen.headers["user-agent"].split("/")[0] for seen in site.requests} == {"archiver"}


@needs_browser
def test_preloaded_data_reaches_its_script(render, site):
    site.pages["/data"] = "heron"
    preload = "<link rel=preload as=fetch href=/data crossorigin>"
    assert main(render(app("m.append(await (await fetch('/data')).text())", preload))) == "heron"


@needs_browser
def test_a_page_that_blanks_itself_is_an_error(render):
    with pytest.raises(FetchError, match="a script replaced the page with an empty one"):
        render(app("location = 'about:blank'"))


@needs_browser
def test_components_are_flattened_and_links_follow_a_router(render):
    script = """m.innerHTML = '<x-card><b slot=name>Heron</b></x-card>';
        m.firstChild.attachShadow({mode: 'closed'}).innerHTML =
            '<h2><slot name=name></slot></h2><slot>grey</slot>';
        history.replaceState(null, '', '/birds/heron')"""
    response = render(app(script))
    assert main(response) == '<x-card><h2><b slot="name">Heron</b></h2>grey</x-card>'
    assert re.search(rb'<base href="http://[\d.:]+/birds/heron">', response.body.read())


@needs_browser
def test_scripts_are_fetched_once_for_pages_rendered_together(browser, site):
    site.pages["/app.js"] = javascript("m.append(location.pathname)")
    site.fallback = app("import '/app.js'")
    with ThreadPoolExecutor(2) as threads:
        pages = threads.map(
            browser.fetch, [Request(site.url(path), render=True) for path in ("/a", "/b", "/c")]
        )
        assert list(map(main, pages)) == ["/a", "/b", "/c"]
    assert sorted(site.paths) == ["/a", "/app.js", "/b", "/c"]


@needs_browser
def test_a_script_navigation_is_a_redirect_for_the_crawler(render, site):
    assert render(app("location = '/next?a=1'")) == Response(302, {"location": site.url("/next?a=1")})
    assert site.paths == ["/"]


@needs_browser
def test_a_page_that_reloads_and_polls_for_ever_still_ends(render, site):
    script = "m.append('heron'); location.reload(); for (;;) await fetch('/poll')"
    assert main(render(app(script))) == "heron"
    assert site.paths.count("/poll") <= 3


@needs_browser
def test_each_hop_is_checked_and_what_is_missing_is_told(render, site):
    site.pages |= {"/api?token=1": redirect("/forbidden"), "/down": Reply(status=503)}
    response = render(
        app("await fetch('/down'); await fetch('/api?token=1').catch(() => m.append('refused'))")
    )
    assert (main(response), site.paths) == ("refused", ["/", "/down", "/api?token=1"])
    assert (
        response.warning == f"rendered without {site.url('/down')} (HTTP 503 Service Unavailable), and 1 more"
    )


@needs_browser
def test_a_script_reads_another_origin_only_with_its_consent(render, site):
    with Site(
        {"/open": Reply("open", headers={"Access-Control-Allow-Origin": "*"}), "/shut": "shut"}
    ) as other:
        site.pages["/hop"] = redirect(other.url("/shut"))
        script = f"""for (const url of {[other.url("/open"), other.url("/shut"), "/hop"]})
            m.append(await fetch(url).then(reply => reply.text(), () => ' no'))"""
        assert main(render(app(script))) == "open no no"


@needs_browser
@pytest.mark.parametrize(
    ("words", "headers", "is_told"), [(200, "{}", False), (2, "{}", True), (200, "{apikey: 1}", True)]
)
def test_another_sites_failure_is_told_where_it_may_be_the_pages_data(render, words, headers, is_told):
    url = "http://rows.invalid/forbidden"  # which is refused before any look-up
    response = render(app(f"m.append('heron '.repeat({words})); fetch('{url}', {{headers: {headers}}})"))
    assert response.warning == f"rendered without {url} (robots.txt forbids it)" * is_told


@needs_browser
def test_a_viewer_that_works_out_its_address_gives_its_description(render, site):
    site.pages["/v1.yaml"] = description = "openapi: 3.0.0\ninfo: {title: Marsh}"
    script = "const SwaggerUIBundle = ({url}) => fetch(url); SwaggerUIBundle({url: `v${1}.yaml`})"
    assert render(app(script)).body.read().decode() == description


@needs_browser
def test_the_browser_itself_never_touches_the_network(render, site):
    with Site() as other, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        url = other.url("/x")
        body = f"""<link rel=preconnect href={url}><link rel=prefetch href={url}><iframe src={url}></iframe>
            <img src={url} onerror="m.append('broken')"><video src={url}></video><object data={url}></object>
            <style>@font-face {{font-family: f; src: url({url})}} main {{font-family: f}}</style>
            <script type=speculationrules>{{"prefetch": [{{"urls": ["{url}"]}}]}}</script>"""
        script = f"""new WebSocket('ws://127.0.0.1:{other.port}/'); new EventSource('{url}'); open('{url}');
            navigator.sendBeacon('{url}'); fetch('{url}', {{method: 'DELETE'}}); alert('hello');
            navigator.serviceWorker.register('/worker.js');
            new Worker(URL.createObjectURL(new Blob(["new WebSocket('ws://127.0.0.1:{other.port}/')"])));
            m.append('heron');
            const frame = document.body.appendChild(document.createElement('iframe')).contentWindow;
            const urls = 'stun:127.0.0.1:{udp.getsockname()[1]}';
            const peer = new frame.RTCPeerConnection({{iceServers: [{{urls}}]}});
            peer.createDataChannel('x'); peer.setLocalDescription()"""
        assert main(render(app(script, body))) == "heron"
        assert [each.headers for each in other.requests] == []
        assert (other.connections, select.select([udp], [], [], 0)[0], site.paths) == (0, [], ["/"])


@needs_browser
def test_a_hang_costs_one_page(browser, render, site):
    site.pages["/hang"] = app("for (;;);")
    render(app("m.append('rail')"))
    browser._tabs._idle[-1].timeout = 1  # of the tab that is used next
    expected = ("timeout", "the page hung the browser for 1 s", False)
    assert failure(browser, site.url("/hang"), render=True) == expected
    assert main(render(app("m.append('heron')"))) == "heron"


@needs_browser
def test_a_crash_costs_one_page_and_closing_ends_the_next_at_once(site):
    psutil = pytest.importorskip("psutil")
    waiting = threading.Semaphore(0)
    site.pages |= {"/": app("await fetch('/slow')"), "/slow": lambda seen: waiting.release() or hang}
    others = set(psutil.Process().children())
    with browsing(timeout=99) as browser, ThreadPoolExecutor() as threads:
        outcome = threads.submit(failure, browser, site.url(), render=True)
        assert waiting.acquire(timeout=60)
        (driver,) = set(psutil.Process().children()) - others
        driver.children()[0].kill()
        assert outcome.result(30) == ("network", "the browser crashed on this page", True)
        site.pages |= {"/": app("await fetch('/slower')"), "/slower": site.pages["/slow"]}
        outcome = threads.submit(failure, browser, site.url(), render=True)
        assert waiting.acquire(timeout=60)
        browser.close()
        assert outcome.result(30) == ("network", "the run was stopped", False)


@needs_browser
def test_no_browser_outlives_a_killed_run(site):
    psutil = pytest.importorskip("psutil")
    running = threading.Event()
    site.pages |= {"/": app("await fetch('/ready'); for (;;);"), "/ready": lambda seen: running.set() or ""}
    program = f"""from tests.fetch.test_browser import *
with browsing() as browser: browser.fetch(Request({site.url()!r}, render=True))"""
    with subprocess.Popen([sys.executable, "-c", program]) as run:
        assert running.wait(60)
        family = psutil.Process(run.pid).children(recursive=True)
        run.kill()

    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 45
    while any(map(is_alive, family)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert family
    assert list(filter(is_alive, family)) == []
