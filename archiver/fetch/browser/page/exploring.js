// Clicks and scrolls through the page as a patient reader would.
// Each generator yields a time in milliseconds, and goes on when the page and its requests have been still for so long.

const AFTER_CLICK = 30;
const AFTER_SCROLL = 0;
const SCROLL_STEP = 0.75; // of the view's height
const BOUNDS = { clicks: 1000, "scroll steps": 3000, "loads of more content": 200 };

const counts = {};
const tabBars = [];
const otherPages = new Set(); // where clicks have led
let boundHit = "";
let hasLeftPage = false;

// Counts one more, and says whether that is still within the bound.
function within(bound) {
  counts[bound] = (counts[bound] ?? 0) + 1;
  if (counts[bound] > BOUNDS[bound]) boundHit ||= `${BOUNDS[bound]} ${bound}`;
  return counts[bound] <= BOUNDS[bound] && !hasLeftPage;
}

function* explorePage() {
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
      if (scroller === snapshot || scrolls(scroller.live)) yield* scrollThrough(scroller, scroller);
      else yield* scrollPast(scroller);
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
      if (counts.clicks > BOUNDS.clicks) return;
      // Two controls that close each other must not take turns for ever.
      if (kind !== "more" && used.has(control.live)) continue;
      used.add(control.live);
      found = true;
      yield* kind === "tab" ? useTabs(control) : useDisclosure(control, kind);
    }
  }
}

function isWithinOmitted(node, root) {
  for (; node && node !== root; node = parentOf(node)) if (omitted.has(node)) return true;
  return false;
}

function* useDisclosure(control, kind) {
  if (kind === "details") return yield* openDetails(control);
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
function* press(node) {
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
  if (!hasLeftPage) updateSnapshot(stays ? CLICK : NO_CAUSE);
  return stays;
}

// Captures each tab's panel, and puts them all after the tab bar.
function* useTabs(first) {
  let bar = first.live.closest("[role=tablist]") ?? parentOf(first.live);
  while (tabsOf(bar).length < 2 && bar.childElementCount === 1) bar = parentOf(bar);
  bar = copies.get(bar) ?? first;
  const markUsed = () => tabsOf(bar.live).forEach((tab) => copies.get(tab)?.markUsed());
  first.markUsed();
  markUsed();
  if (tabsOf(bar.live).length < 2 || hasAllPanels(bar.live)) return;

  const panels = [];
  for (let place = 0; place < tabsOf(bar.live).length && !hasLeftPage; place++) {
    const tab = tabsOf(bar.live)[place];
    const label = labelOf(tab);
    if (!isPassive(tab) || !isShown(tab)) continue;
    if (tab.ariaSelected !== "true") {
      const shown = panelOf(bar.live, tabsOf(bar.live).find((other) => other.ariaSelected === "true"));
      const stays = yield* switchPanel(shown, tab);
      markUsed();
      if (!stays) continue;
    }
    const panel = copies.get(panelOf(bar.live, tabsOf(bar.live)[place]));
    if (!panel) continue;
    yield* explore(panel);
    omitInnerPanels(panel);
    panels.push({ label, live: panel.live, node: panel.appendTo(inert.createElement("div")) });
  }
  // Where the panel had to be guessed, the guess must have changed with the tabs.
  const texts = new Set(panels.map(({ node }) => node.textContent));
  if (!panels.length || (texts.size === 1 && panels[0].live.role !== "tabpanel")) return;
  let anchor = bar.live;
  const shown = panelOf(bar.live);
  while (shown && isElement(parentOf(anchor)) && !parentOf(anchor).contains(shown)) anchor = parentOf(anchor);
  (copies.get(anchor) ?? bar).appended = labelledPanels(panels);
  for (const { live } of panels) omitted.add(live);
  tabBars.push(bar);
  omitPanels(bar);
}

// The old panel's copy starts afresh, so that the next panel is not merged into it.
function* switchPanel(panel, tab) {
  const copy = copies.get(panel);
  if (copy) {
    [copy.children, copy.cachedText] = [[], null];
    markDirty(panel);
    for (const node of dirty) if (copies.has(node)) copies.get(node).cachedText = null;
  }
  return yield* press(tab);
}

function tabsOf(bar) {
  const candidates = bar.querySelector(TABS) ? bar.querySelectorAll(TABS) : bar.children;
  const own = (tab) => (tab.closest("[role=tablist]") ?? bar) === bar || bar.role !== "tablist";
  return [...candidates].filter((tab) => isTab(tab) && own(tab) && !bar.contains(tab.closest("[role=tabpanel]")));
}

// The elements marked as panels that are nearest after the bar, less those inside them.
function markedPanels(bar) {
  for (let node = bar, depth = 0; node && depth < 5; node = node.parentElement, depth++) {
    const follows = (panel) => bar.compareDocumentPosition(panel) & Node.DOCUMENT_POSITION_FOLLOWING;
    const first = [...node.querySelectorAll("[role=tabpanel], .tab-pane")].find(follows);
    if (!first) continue;
    const nextBar = [...node.querySelectorAll("[role=tablist]")].find(follows);
    if (nextBar?.compareDocumentPosition(first) & Node.DOCUMENT_POSITION_FOLLOWING) break;
    const panels = [];
    for (let next = first; next && !next.matches("[role=tablist]"); next = next.nextElementSibling) {
      if (next.matches("[role=tabpanel], .tab-pane")) panels.push(next);
    }
    return panels;
  }
  return [];
}

// The panel that is shown: the one that the tab names, else a marked one, else what follows the bar.
function panelOf(bar, tab) {
  const named = bar.getRootNode().getElementById?.(tab?.getAttribute("aria-controls") ?? "");
  const marked = markedPanels(bar);
  if ((named && isShown(named)) || marked.length) return [named, ...marked].find((panel) => panel && isShown(panel));
  for (let node = bar, depth = 0; node && node !== document.body && depth < 3; node = node.parentElement, depth++) {
    for (let next = node.nextElementSibling; next; next = next.nextElementSibling) {
      if (isShown(next) && liveText(next).trim()) return next;
    }
  }
  return undefined;
}

// The reader of HTML labels panels that are all there, so those need no click.
function hasAllPanels(bar) {
  const isComplete = (panel) =>
    !PLACEHOLDER.test(liveText(panel)) && !copies.get(panel)?.elements().some((copy) => kindOf(copy.live));
  const panels = markedPanels(bar);
  return panels.length === tabsOf(bar).length && panels.every(isComplete);
}

function omitPanels(bar) {
  if (!bar.live.isConnected) return;
  for (const node of [...tabsOf(bar.live), ...markedPanels(bar.live), panelOf(bar.live)]) node && omitted.add(node);
}

// Later clicks may have drawn the captured panels anew.
function omitInnerPanels(area) {
  for (const bar of tabBars) if (area === snapshot || area.live.contains(bar.live)) omitPanels(bar);
}

let panelCount = 0;

function labelledPanels(panels) {
  const group = inert.createElement("div");
  const bar = group.appendChild(Object.assign(inert.createElement("div"), { role: "tablist" }));
  for (const { label, node } of panels) {
    const id = `archiver-panel-${++panelCount}`;
    const tab = bar.appendChild(Object.assign(inert.createElement("button"), { role: "tab", textContent: label }));
    tab.setAttribute("aria-controls", id);
    for (const name of ["role", "hidden", "aria-hidden", "aria-labelledby"]) node.removeAttribute(name);
    node.classList.remove("tab-pane");
    group.appendChild(Object.assign(inert.createElement("div"), { role: "tabpanel", id })).append(node);
  }
  return group;
}

function scrolls(node) {
  if (node.scrollHeight <= node.clientHeight + 20 || node.clientHeight < 50 || node === document.documentElement) return false;
  return /auto|scroll/.test(getComputedStyle(node).overflowY) && !node.matches("pre, code, textarea, select");
}

// A tall panel may hold a feed that follows the scrolling of the window.
function* scrollPast(panel) {
  const { top, height } = panel.live.getBoundingClientRect();
  if (height < innerHeight) return;
  const before = scrollY;
  window.scrollTo({ top: before + top, behavior: "instant" });
  yield* scrollThrough(snapshot, panel);
  window.scrollTo({ top: before, behavior: "instant" });
}

// Scrolls down in steps until `area` has ended and stopped growing.
function* scrollThrough(scroller, area) {
  const box = () => (scroller === snapshot ? (document.scrollingElement ?? scroller.live) : scroller.live);
  const scroll = new Scroll(scroller);
  let measuredAt = -1;
  for (let goesOn = true; goesOn && box().isConnected && within("scroll steps"); ) {
    const { scrollTop, scrollHeight, clientHeight } = box();
    const added = addedText;
    if (measuredAt !== changes && scrollHeight > clientHeight) scroll.measure();
    measuredAt = changes;
    box().scrollTo({ top: scrollTop + scroll.height * SCROLL_STEP, behavior: "instant" });
    const moved = box().scrollTop - scrollTop;
    const isPast = area !== scroller && area.live.getBoundingClientRect().bottom < 0;
    const atEnd = moved < scroll.height * SCROLL_STEP - 2 || isPast;
    scroll.distance += moved;
    // A page that is too short to scroll may still wait for the event.
    if (moved < 1) (scroller === snapshot ? document : box()).dispatchEvent(new Event("scroll", { bubbles: true }));
    yield atEnd && moved ? Math.max(AFTER_SCROLL, ...[...polling].filter((delay) => delay < 1000)) : AFTER_SCROLL;
    updateSnapshot(scroll);
    if (addedText > added) yield* useControls(area);
    const hasRoom = box().scrollTop + box().clientHeight < box().scrollHeight - 2 && moved >= 1 && !isPast;
    const grew = addedText > added && (atEnd || box().scrollHeight > scrollHeight + scroll.height / 2);
    goesOn = grew ? within("loads of more content") : !atEnd || hasRoom;
  }
}
