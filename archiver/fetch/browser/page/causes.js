// What made the page change decides which of the content that has gone is kept.
// A cause's `choose` returns those to keep of the children of `parent` that have `changed`. `successorText` gives
// the text of what has taken a child's place, if anything has, and `newText` is that of the whole parent.

const hasContent = (copy) => !PLACEHOLDER.test(copy.texts().join(" "));

const NO_CAUSE = { choose: () => [] };

// After a click, all that has gone is kept, but for a teaser that has grown and a counter that has moved on.
const CLICK = {
  bringsBack: true,
  choose(changed, parent, successorText, newText) {
    const shape = (text) => text.replace(/\d+/g, "0");
    return changed.filter((copy) => {
      const text = successorText(copy);
      if (copy.appended || !hasContent(copy) || isCode(copy.node)) return Boolean(copy.appended) && text == null;
      if (text == null) return !copy.texts().every((part) => newText.includes(part));
      if (copy.holdsBlocks()) return false; // each of them is judged by itself
      const isCounter = text.length < 60 && shape(text) === shape(copy.text);
      return !isCounter && !copy.texts().every((part) => text.includes(part));
    });
  },
};

const ROWS = "tr, li, article, [role=row], [role=listitem]";

// After the turn of a page, rows are kept whole, so that no value comes under another row's name.
const PAGE_TURN = {
  bringsBack: true,
  choose(changed, ...rest) {
    const parts = changed.filter((copy) => isElement(copy.node) && hasContent(copy));
    const kinds = Map.groupBy(parts, ({ node }) => `${node.nodeName} ${node.classList[0]}`);
    const holdsPager = (copy) => copy.elements().some(({ node }) => node.matches(PAGERS));
    const rows = [...kinds.values()].filter((alike) => alike.length > 1 || alike[0].node.matches(ROWS));
    return [...rows.filter((alike) => !alike.some(holdsPager)).flat(), ...CLICK.choose(changed, ...rest)];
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
    for (const copy of this.scroller.elements().slice(1)) {
      const { bottom, height } = copy.live.getBoundingClientRect();
      // What came about above the view is no row, but something like a counter.
      const wasInReach = height > 0 && (bottom > this.top || Boolean(copy.position?.wasInReach));
      const isNew = copy.position?.text !== copy.text && bottom <= this.top;
      copy.position = { scroll: this, bottom, height, text: copy.text, wasInReach: wasInReach && !isNew };
    }
  }

  // Whether the live node stands lower in the list than the copy did.
  isBelow(live, { position }) {
    if (position?.scroll !== this || !position.height) return false;
    return live.getBoundingClientRect().bottom + this.distance > position.bottom + position.height / 2;
  }

  choose(changed, parent, successorText) {
    const hasGrown = (copy) => successorText(copy)?.length > copy.text.length && successorText(copy).includes(copy.text);
    const isRow = (copy) => copy.position?.scroll === this && !(hasGrown(copy) && copy.position.height > this.height / 2);
    const rows = changed.filter((copy) => isRow(copy) && hasContent(copy));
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
