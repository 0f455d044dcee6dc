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
    const isOwnStyle = node.shadowRoot && child.localName === "style"; // it would apply to the whole copy
    if (child.nodeType !== Node.COMMENT_NODE && child.localName !== "noscript" && !isOwnStyle) children.push(child);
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

// `cause` is one of causes.js.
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
  const byText = Map.groupBy(free, (copy) => `${copy.node.nodeName} ${copy.text}`);
  const alike = (child) => byText.get(`${child.nodeName} ${texts.get(child)}`) ?? [];
  // Only their places tell rows with the same text apart.
  const fits = (copy, child) => free.has(copy) && !(alike(child).length > 1 && cause.isBelow?.(child, copy));
  const own = (child) => copies.get(child);
  pairEach((child) => own(child)?.text === texts.get(child) && fits(own(child), child) && own(child));
  pairEach((child) => texts.get(child).trim() && alike(child).find((copy) => fits(copy, child)));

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
  const newText = [...texts.values()].join("");
  const lost = new Set(cause.choose(changed, parent, (copy) => texts.get(successors.get(copy)), newText));
  for (const [copy, child] of successors) if (!lost.has(copy)) pairs.set(child, copy);
  return { pairs, lost };
}
