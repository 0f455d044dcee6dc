"""Judging a refresh as a whole, so that a site's bad day does not reach the archive.

Each saved page gets a finding when its turn comes. If most so far look damaged, a sample from all over the
archive is fetched ahead, so that a collapse shows early and one broken section does not pass for one.
"""

import json
from collections import Counter, OrderedDict
from collections.abc import Callable

from archiver.crawler.comparing import NEARLY_THE_SAME, Sketch, Text, compare, is_same_page, similarity
from archiver.fetch import statuses
from archiver.model import urls
from archiver.model.crawl import PREFETCHED, Entry, FetchResult, RunState, State
from archiver.model.findings import DAMAGE, Finding, Tally
from archiver.model.page import IMAGE_TYPES
from archiver.model.saved import Revision, StoredPage
from archiver.platforms import WIKIS
from archiver.store.archive import Archive
from archiver.store.checks import Check
from archiver.store.linker import without_links

_FIRST_LOOK = 24  # URLs; each later look comes after twice as many
_SAMPLE_PAGES = 20
_REMEMBERED_FAMILIES = 200
_LONGEST_NOTICE = 150  # words; it takes three pages, not two, to make a notice of a longer text
_DOUBTFUL_FETCHED_AGAIN = 50
_REWRITTEN_FETCHED_AGAIN = 2  # the first pages to give a notice look no more than rewritten
_EXAMPLES = 3
_DESCRIPTIONS = {
    Finding.NOTICE: "give an error page, or nearly the same text as each other",
    Finding.GONE: "are gone",
    Finding.REDIRECTED: "lead elsewhere",
    Finding.SHORTENED: "have lost most of their text",
}


class Brake:
    def __init__(self, archive: Archive, run: RunState) -> None:
        self._archive, self._catalog, self._checks = archive, archive.catalog, archive.checks
        self._run = run
        self._families: OrderedDict[str, tuple[Sketch, Sketch]] = OrderedDict()  # the texts before and now
        self._next_look = _FIRST_LOOK
        self._sample: list[str] = []
        self._asked_again: set[str] = set()

    def resume(self) -> None:
        """The site may be back, so the pages that were doubtful last are asked for again."""
        for check in self._checks.latest_families(_REMEMBERED_FAMILIES):
            before, after = map(frozenset, json.loads(check.sketches))
            self._families[check.key] = before, after
        self._asked_again = {
            *self._checks.latest_doubtful(_DOUBTFUL_FETCHED_AGAIN),
            *self._checks.latest_rewritten(_REWRITTEN_FETCHED_AGAIN),
        }
        for entry in filter(None, map(self._archive.frontier.get, sorted(self._asked_again))):
            if entry.state == State.DONE:
                self._archive.frontier.fetch_again(entry)

    def note(self, key: str, finding: Finding) -> None:
        if page := self._protected(key):
            self._checks.put(Check(key, page.url, finding))
        if key in self._asked_again and finding in (Finding.FAILED, Finding.NOTICE):
            self._unstage(key)  # the first answer must not stand in for the second

    def note_content(self, page: StoredPage, revision: Revision) -> None:
        """A URL gives content. `page` is its row from before that is staged."""
        if not page.file or page.type in IMAGE_TYPES:
            return
        if page.run != self._run.number and not page.gone and _has_source(page, revision):
            self._checks.put(Check(page.key, page.url, Finding.SOUND))
        elif (saved := self._protected(page.key)) and _has_source(saved, revision):
            self.note(saved.key, Finding.SOUND)
        elif saved:
            before, after = Text.of(self._archive.text_of(saved), saved.url), self._text(revision, saved.url)
            finding = compare(before, after) if revision.draft else Finding.SOUND
            check = Check(saved.key, saved.url, finding)
            self._checks.put(check if finding == Finding.SOUND else self._in_family(check, before, after))

    def note_move(self, key: str, target: StoredPage | None) -> None:
        """A saved page has moved for good to a URL, which may have no page."""
        if saved := self._protected(key):
            before = Text.of(self._archive.text_of(saved), saved.url)
            after = target and Text.of(self._archive.text_of(target), target.url)
            is_there = after and is_same_page(before, after)
            self.note(key, Finding.SOUND if is_there else Finding.REDIRECTED if target else Finding.GONE)

    def has_seen_collapse(
        self, done: int, is_wanted: Callable[[str], bool], start: Callable[[Entry], None]
    ) -> bool:
        """An early look, after each turn. `start` fetches an entry ahead of its turn."""
        if self._sample:
            return self._judge_sample()
        if done < self._next_look:
            return False
        self._next_look = 2 * done
        if not (tally := self._checks.tally()).is_suspect:
            return False
        for page in self._catalog.spread(_SAMPLE_PAGES, self._run.number):
            entry = self._archive.frontier.get(page.key)
            if not entry and is_wanted(page.url):
                entry = Entry(page.key, page.url, urls.site(page.url), "page", page.depth, rank=PREFETCHED)
                self._archive.frontier.put(entry)
            if entry and entry.state in (State.AWAITED, State.BUSY, State.COMPLETE):
                self._sample.append(page.key)
                if entry.state == State.AWAITED:
                    start(entry)
        return not self._sample and tally.has_collapsed

    def tally(self) -> Tally:
        return self._checks.tally()

    def report(self) -> list[str]:
        """What a collapse looks like, with examples."""
        tally = self.tally()
        lines = [f"{tally.damaged} of the {tally.answered} saved pages that answered are damaged:"]
        for finding in filter(tally.__getitem__, DAMAGE):
            lines.append(f"  {tally[finding]} {_DESCRIPTIONS[finding]}, such as")
            for check in self._checks.with_finding(finding, _EXAMPLES):
                page = self._catalog.get(check.key)
                title = f", now {page.title!r}" if check.family and page else ""
                lines.append(f"    {check.url}{title}")
        return lines

    def keep_copies_of_notices(self) -> None:
        """Undo the change of each page that has turned into a notice, and add no page that gives one."""
        notices = [check for check in self._checks.with_finding(Finding.NOTICE) if check.family]
        edits = self._wiki_edits(notices)
        notices = [check for check in notices if check.key not in edits]
        sizes = Counter(check.family for check in notices)
        for check in notices:
            cause = f"gives the same notice as {sizes[check.family] - 1} other saved page(s)"
            self._reject(check.key, check.url, f"{cause}; the saved copy is kept (--force replaces it)")
        sketches = [self._families[family][1] for family in sizes if family in self._families]
        for page in self._catalog.staged_additions() if sketches else ():
            sketch = Text.of(self._archive.text_of(page), page.url).sketch
            if any(similarity(sketch, notice) >= NEARLY_THE_SAME for notice in sketches):
                self._reject(page.key, page.url, "gives the same notice as saved pages that have changed")

    def _wiki_edits(self, checks: list[Check]) -> set[str]:
        """The pages that a wiki still shows under a title of their own. People write "Moved" on several."""
        pages = [page for check in checks if (page := self._catalog.get(check.key))]
        titles = Counter(page.title for page in pages)
        return {
            page.key
            for page in pages
            if titles[page.title] == 1
            and page.revision
            and self._archive.blobs.info(page.revision.draft).signals.platform in WIKIS
        }

    def _unstage(self, key: str) -> None:
        for each in (key, *(page.key for page in list(self._catalog.duplicates_of(key)))):
            self._catalog.unstage(each)
            self._archive.records.unstage(each)

    def _reject(self, key: str, url: str, message: str) -> None:
        self._unstage(key)
        self._archive.errors.withdraw(key)
        self._archive.errors.add(url, "http", message)

    def _protected(self, key: str) -> StoredPage | None:
        """The page as an earlier run saved it, if it is one that is judged."""
        page = self._catalog.applied(key)
        is_current = page and page.file and not page.gone and page.type not in IMAGE_TYPES
        return page if page and is_current and page.run != self._run.number else None

    def _text(self, revision: Revision, url: str) -> Text:
        return Text.of(without_links(self._archive.blobs.opening(revision.draft)), url)

    def _in_family(self, check: Check, before: Text, after: Text) -> Check:
        """The check, with the family of the pages that have come to give nearly the same text."""
        old, new = before.sketch, after.sketch
        check = check._replace(least=2 if after.length <= _LONGEST_NOTICE else 3)
        for family, (first_old, first_new) in reversed(self._families.items()):
            if family != check.key and (now := similarity(new, first_new)) >= NEARLY_THE_SAME:
                self._families.move_to_end(family)
                return check._replace(family=family, differed=similarity(old, first_old) < now - 0.15)
        family = check.key
        if family in self._families and similarity(new, self._families[family][1]) < NEARLY_THE_SAME:
            return check  # fetched again, it has left the family that bears its name
        self._families[family] = old, new
        if len(self._families) > _REMEMBERED_FAMILIES:
            self._families.popitem(last=False)
        return check._replace(family=family, sketches=json.dumps([sorted(old), sorted(new)]))

    def _judge_sample(self) -> bool:
        entries = [entry for entry in map(self._archive.frontier.get, self._sample) if entry]
        if any(entry.state == State.BUSY for entry in entries):
            return False
        results = {entry.key: self._archive.frontier.result(entry) for entry in entries if entry.result}
        targets = Counter(result.redirect.partition("?")[0] for result in results.values())
        for key, result in results.items():
            if not self._checks.has(key):
                self._note_ahead(key, result, is_shared=targets[result.redirect.partition("?")[0]] > 1)
        sample, self._sample = self._checks.tally(self._sample), []
        return 4 * sample.damaged > 3 * sample.answered and self.tally().has_collapsed

    def _note_ahead(self, key: str, result: FetchResult, is_shared: bool) -> None:
        """A first finding, which the page's turn replaces. Its redirect has not been followed yet."""
        if result.revision and (page := self._protected(key)):
            self.note_content(page, result.revision)
        elif result.redirect:
            self.note(key, Finding.REDIRECTED if is_shared or not result.permanent else Finding.SOUND)
        else:
            self.note(key, Finding.GONE if result.status in statuses.GONE else Finding.FAILED)


def _has_source(page: StoredPage, revision: Revision) -> bool:
    """Whether the site gives what it gave, however that is converted now."""
    if page.revision and (
        page.revision.original == revision.original or page.revision.content == revision.content
    ):
        return True
    return page.sha256 == revision.original
