// Reads every panel of a tab bar, and keeps each under its label. The generators yield as those of exploring.js do.

const tabBars = [];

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
