// A copy of the page that follows its changes, but keeps the content that a click or a scroll takes away.

// Copies live in a document without a window, where no component comes to life.
const inert = document.implementation.createHTMLDocument("");
const copies = new WeakMap(); // live node -> its Copy
const omitted = new WeakSet(); // live nodes that are left out of the result
const POP_UPS = "dialog, [role=dialog], [role=alertdialog], [role=tooltip], [role=menu], [role=listbox]";
const BLOCKS = "body, main, article, section, div, p, ul, ol, dl, li, table, tbody, tr, h1, h2, h3, h4, button, summary";
const PLACEHOLDER = /^\W*((loading|please wait|fetching|one moment)\b.{0,30})?$/is;

// The children as they are shown: a component's shadow tree, and in a slot what was put there.
function shownChildren(node) {
  if (node.localName === "slot" && node.assignedNodes?.().length) return node.assignedNodes();
  if (node.shadowRoot) observe(node.shadowRoot);
  const children = [];
  for (let child = (node.shadowRoot ?? node).firstChild; child; child = child.nextSibling) {
    if (child.nodeType !== Node.COMMENT_NODE && child.localName !== "noscript") children.push(child);
  }
  return children;
}

const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
const isCode = (node) => node.localName === "script" || node.localName === "style";
const isHidden = (node) => node.hidden || node.style?.display === "none" || node.ariaHidden === "true";

class Copy {
  constructor(live) {
    this.read(live);
    this.children = shownChildren(live).map((child) => new Copy(child));
    this.isKept = false; // the page no longer has it
    this.isUsed = false; // a control that has been clicked
    this.isDisclosure = false;
    this.labelLength = 0; // of its text at that time
    this.position = null; // where it stood before the present scroll step
    this.appended = null; // an element that follows it in the result
  }

  read(live) {
    this.live = live;
    this.node = inert.importNode(live, false);
    this.cachedText = null;
    copies.set(live, this);
  }

  // What the page has of it now, so without what is kept.
  get text() {
    this.cachedText ??= isElement(this.node)
      ? this.children.map((child) => (child.isKept || isCode(child.node) ? "" : child.text)).join("")
      : (this.node.nodeValue ?? "");
    return this.cachedText;
  }

  markUsed() {
    [this.isUsed, this.labelLength] = [true, this.text.length];
  }

  // A control's own words change with its state, and are not kept. But it may also hold its panel.
  get isLabel() {
    return this.labelLength > 0 && this.text.length < this.labelLength + 10;
  }

  // This and all beneath it that the page has, in order.
  elements(found = []) {
    found.push(this);
    for (const child of this.children) {
      if (isElement(child.node) && !child.isKept && !omitted.has(child.live)) child.elements(found);
    }
    return found;
  }

  holdsBlocks() {
    return this.children.some((child) => child.node.matches?.(BLOCKS) || child.holdsBlocks());
  }

  texts(found = []) {
    if (!isElement(this.node) && this.text.trim()) found.push(this.text.replace(/(\.\.\.|…)?\s*$/, "").trim());
    if (!this.isLabel && !isCode(this.node)) for (const child of this.children) child.texts(found);
    return found;
  }

  appendTo(parent) {
    const node = this.node.localName === "slot" ? parent : parent.appendChild(this.node.cloneNode(false));
    // The reader of HTML drops a button's words, unless it is marked as the title of a section.
    if (this.isDisclosure) node.setAttribute?.("aria-expanded", "true");
    for (const child of this.children) {
      if (child.isKept || !omitted.has(child.live)) child.appendTo(node);
      if (child.appended) node.append(child.appended.cloneNode(true));
    }
    return node;
  }
}

function liveText(node) {
  if (!isElement(node)) return node.nodeValue ?? "";
  const copy = copies.get(node);
  if (copy?.live === node && !copy.isKept && !dirty.has(node)) return copy.text;
  return shownChildren(node).map((child) => (isCode(child) ? "" : liveText(child))).join("");
}

let snapshot = null;
let addedText = 0; // characters, over all updates

function takeSnapshot() {
  hasSnapshot = true;
  observe(document);
  snapshot = new Copy(document.documentElement ?? inert.documentElement);
}

// `cause` is CLICK or a Scroll, and decides which of the content that has gone is kept.
function updateSnapshot(cause) {
  noteMutations(observer.takeRecords());
  if (document.documentElement) update(snapshot, document.documentElement, cause);
  dirty.clear();
}

function update(copy, live, cause) {
  if (copy.live === live && !copy.isKept && !dirty.has(live)) return;
  const [before, textBefore] = [copy.node, copy.text];
  const keeps = copy.isLabel || live === document.head ? NO_CAUSE : cause;
  copy.read(live);
  copy.isKept = false;
  if (!isElement(live)) {
    addedText += Math.max(copy.text.length - textBefore.length, 0);
    return;
  }
  if (isHidden(live) && !isHidden(before) && !PLACEHOLDER.test(textBefore)) copy.node = before;
  let children = shownChildren(live);
  const { pairs, lost } = pairChildren(copy, children, keeps);
  if (copy.hasRows) children = inVisualOrder(children);

  // What is kept stays behind the last text that stood before it and is still there.
  const keptAfter = new Map([[null, []]]);
  let last = null;
  const paired = new Set(pairs.values());
  for (const child of copy.children) {
    if (!paired.has(child) && (child.isKept || lost.has(child))) keptAfter.get(last).push(child);
    else if (paired.has(child) && child.text.trim()) keptAfter.set((last = child), []);
  }
  for (const child of lost) child.isKept = true;
  copy.children = keptAfter.get(null);
  for (const child of children) {
    let own = pairs.get(child);
    if (own) update(own, child, keeps);
    else addedText += (own = new Copy(child)).text.trim().length;
    if (!paired.has(own) && isElement(child) && child.matches(POP_UPS)) omitted.add(child);
    copy.children.push(own);
    for (const kept of keptAfter.get(own) ?? []) copy.children.push(kept);
  }
  copy.cachedText = null;
}

// A virtual list may reuse its first row as its last.
function inVisualOrder(nodes) {
  const shown = nodes.filter((node) => isElement(node) || node.nodeValue.trim());
  const boxes = new Map(shown.map((node) => [node, node.getBoundingClientRect?.()]));
  if (!shown.every((node) => boxes.get(node))) return nodes;
  return shown.sort((a, b) => boxes.get(a).top - boxes.get(b).top || boxes.get(a).left - boxes.get(b).left);
}

// Finds for each live child the copy that it continues, and the copies to keep of those that none continues.
// Frameworks both reuse a node for other content and make a new node for the same, so text counts first.
function pairChildren(parent, children, cause) {
  const pairs = new Map();
  const free = new Set(parent.children.filter((copy) => !copy.isKept || cause.bringsBack));
  const texts = new Map(children.map((child) => [child, liveText(child)]));
  const pairEach = (find) => {
    for (const child of children) {
      const copy = !pairs.has(child) && find(child);
      if (free.delete(copy)) pairs.set(child, copy);
    }
  };
  pairEach((child) => copies.get(child)?.text === texts.get(child) && copies.get(child));
  const byText = Map.groupBy(free, (copy) => `${copy.node.nodeName} ${copy.text}`);
  pairEach((child) => texts.get(child).trim() && byText.get(`${child.nodeName} ${texts.get(child)}`)?.shift());

  // The rest have changed. Each may continue the same node, or the next of its kind between the same pairs.
  const successors = new Map();
  for (const child of children) {
    if (!pairs.has(child) && free.has(copies.get(child))) successors.set(copies.get(child), child);
  }
  const taken = new Set(successors.values());
  const waiting = new Map();
  const paired = new Set(pairs.values());
  let last = null;
  for (const copy of parent.children) {
    if (paired.has(copy) && copy.text.trim()) last = copy;
    if (free.has(copy) && !copy.isKept && !successors.has(copy)) {
      (waiting.get(last) ?? waiting.set(last, []).get(last)).push(copy);
    }
  }
  last = null;
  for (const child of children) {
    if (pairs.get(child)?.text.trim()) last = pairs.get(child);
    if (pairs.has(child) || taken.has(child)) continue;
    const candidates = waiting.get(last) ?? [];
    const place = candidates.findIndex((copy) => copy.node.nodeName === child.nodeName);
    if (place >= 0) successors.set(candidates.splice(place, 1)[0], child);
  }

  const changed = [...free].filter((copy) => !copy.isKept && !omitted.has(copy.live));
  const lost = new Set(cause.choose(changed, parent, (copy) => texts.get(successors.get(copy))));
  for (const [copy, child] of successors) if (!lost.has(copy)) pairs.set(child, copy);
  return { pairs, lost };
}

const hasContent = (copy) => !PLACEHOLDER.test(copy.texts().join(" "));

const NO_CAUSE = { choose: () => [] };

// After a click, all that has gone is kept, but for a teaser that has grown and a counter that has moved on.
const CLICK = {
  bringsBack: true,
  choose(changed, parent, successorText) {
    const shape = (text) => text.replace(/\d+/g, "0");
    return changed.filter((copy) => {
      const text = successorText(copy);
      if (copy.appended || !hasContent(copy) || isCode(copy.node)) return Boolean(copy.appended) && text == null;
      if (text == null) return !copy.texts().every((part) => liveText(parent.live).includes(part));
      if (copy.holdsBlocks()) return false; // each of them is judged by itself
      const isCounter = text.length < 60 && shape(text) === shape(copy.text);
      return !isCounter && !copy.texts().every((part) => text.includes(part));
    });
  },
};

// After a scroll, what has left the view at its top is kept: the rows that a virtual list drops.
class Scroll {
  constructor(scroller) {
    const isWindow = scroller.live === document.documentElement;
    this.scroller = scroller;
    this.top = isWindow ? 0 : scroller.live.getBoundingClientRect().top;
    this.height = isWindow ? innerHeight : scroller.live.clientHeight;
    this.distance = 0; // scrolled since `measure`
  }

  measure() {
    this.distance = 0;
    for (const copy of this.scroller.elements()) {
      const { bottom, height } = copy.live.getBoundingClientRect();
      // What came about above the view is no row, but something like a counter.
      const wasInReach = height > 0 && (bottom > this.top || Boolean(copy.position?.wasInReach));
      const isNew = copy.position?.text !== copy.text && bottom <= this.top;
      copy.position = { scroll: this, bottom, text: copy.text, wasInReach: wasInReach && !isNew };
    }
  }

  choose(changed, parent) {
    const rows = changed.filter((copy) => copy.position?.scroll === this && hasContent(copy));
    const edge = this.top + this.distance + this.height / 5;
    const past = rows.filter(({ position }) => position.wasInReach && position.bottom <= edge);
    const dropped = past.filter((copy) => !this.isPinned(copy.live.isConnected ? copy.live : parent.live));
    if (!dropped.length) return [];
    parent.hasRows ||= dropped.length > 1;
    // A list that ignores its own offset in the page also drops rows that are still in view.
    const [{ node, position }] = dropped;
    const isAlike = (copy) => copy.node.nodeName === node.nodeName && copy.position.bottom > position.bottom;
    return dropped.length > 1 ? rows.filter((copy) => dropped.includes(copy) || isAlike(copy)) : dropped;
  }

  isPinned(node) {
    for (; node && node !== this.scroller.live; node = parentOf(node)) {
      if (isElement(node) && /fixed|sticky/.test(getComputedStyle(node).position)) return true;
    }
    return false;
  }
}
