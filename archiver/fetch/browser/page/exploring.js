// Clicks and scrolls through the page as a patient reader would.
// Each generator yields a time in milliseconds, and goes on when the page and its requests have been still for so long.

const AFTER_CLICK = 30;

const bounds = {}; // the most of each kind of step, from rendering.py
const counts = {};
const otherPages = new Set(); // where clicks have led
let boundHit = "";
let hasLeftPage = false;

// Counts one more, and says whether that is still within the bound.
function within(bound) {
  counts[bound] = (counts[bound] ?? 0) + 1;
  if (counts[bound] > bounds[bound]) boundHit ||= `${bounds[bound]} ${bound}`;
  return counts[bound] <= bounds[bound] && !hasLeftPage;
}

function* explorePage(request) {
  Object.assign(bounds, request.bounds);
  for (const type of ["submit", "reset"]) {
    addEventListener(type, (event) => (event.preventDefault(), event.stopImmediatePropagation()), true);
  }
  yield* closeConsentDialogs();
  yield* explore(snapshot);
}

function* closeConsentDialogs() {
  const dialogs = consentDialogs(snapshot.elements().map((copy) => copy.live));
  for (const [dialog, button] of dialogs) {
    omitted.add(dialog);
    if (button) {
      click(button);
      yield AFTER_LOAD;
    }
  }
  if (!dialogs.length) return;
  // A modal dialog hides all else from screen readers.
  for (const node of document.body.children) node.removeAttribute("aria-hidden");
  takeSnapshot();
}

// `area` is the whole snapshot, or a tab's panel.
function* explore(area) {
  yield* useControls(area);
  const scrolled = new Set();
  for (let more = true; more; ) {
    const scrollers = area.elements().filter((copy) => !scrolled.has(copy) && (copy === area || scrolls(copy.live)));
    for (const scroller of scrollers) {
      scrolled.add(scroller);
      if (scroller === snapshot || scrolls(scroller.live)) {
        yield* scrollToStart(scroller);
        yield* scrollThrough(scroller, scroller);
      } else yield* scrollPast(scroller);
    }
    more = scrollers.length > 0 && counts["scroll steps"] > scrolled.size;
  }
}

function* useControls(area) {
  const used = new Set();
  for (let found = true; found && !hasLeftPage; ) {
    found = false;
    for (const control of area.elements()) {
      const kind = !control.isUsed && !control.isKept && kindOf(control.live);
      if (!kind || !isShown(control.live) || isWithinOmitted(control.live, area.live)) continue;
      if (counts.clicks > bounds.clicks) return;
      // Two controls that close each other must not take turns for ever.
      if (kind !== "more" && kind !== "pager" && used.has(control.live)) continue;
      used.add(control.live);
      found = true;
      if (kind === "pager") used.clear(); // the next rows may have the same nodes
      yield* ({ tab: useTabs, details: openDetails, pager: turnPage }[kind] ?? useDisclosure)(control, kind);
    }
  }
}

function isWithinOmitted(node, root) {
  for (; node && node !== root; node = parentOf(node)) if (omitted.has(node)) return true;
  return false;
}

function* useDisclosure(control, kind) {
  const added = addedText;
  control.markUsed();
  control.isDisclosure = kind === "disclosure";
  if (kind === "more") omitted.add(control.live);
  yield* press(control.live);
  if (kind !== "more") return;
  // The same button may have more to give, or have become "Show less".
  const goesOn = addedText > added && kindOf(control.live) === "more" && within("loads of more content");
  control.isUsed = !goesOn;
  omitted[goesOn ? "delete" : "add"](control.live);
}

// The rows of the next page join those before them.
function* turnPage(control) {
  const added = addedText;
  const stays = yield* press(control.live, PAGE_TURN);
  const goesOn = stays && addedText > added && kindOf(control.live) === "pager" && within("loads of more content");
  control.isUsed = !goesOn;
  if (!goesOn) omitted.add(pagerOf(control.live) ?? control.live);
}

// The content of most is there already, so all that need no script open in one step.
function* openDetails(first) {
  const others = first.live.getRootNode().querySelectorAll("details:not([open], [name])");
  for (const details of [first.live, ...others]) {
    const copy = copies.get(details);
    if (copy && !copy.isUsed && isShown(details)) copy.isUsed = details.open = true;
  }
  if (!within("clicks")) return;
  yield AFTER_CLICK;
  updateSnapshot(CLICK);
}

// Says whether the click left us on the same page. If not, the other page is the crawler's to visit.
function* press(node, cause = CLICK) {
  if (!within("clicks")) return false;
  const [url, page, heading] = [location.href, pathOf(location), headline()];
  click(node);
  yield AFTER_CLICK;
  const stays = pathOf(location) === page || headline() === heading;
  if (!stays) {
    otherPages.add(location.href);
    history.back();
    yield AFTER_LOAD;
    hasLeftPage = pathOf(location) !== pathOf(new URL(url));
  }
  if (!hasLeftPage) updateSnapshot(stays ? cause : NO_CAUSE);
  return stays;
}
