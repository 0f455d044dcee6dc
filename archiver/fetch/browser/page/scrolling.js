// Scrolls the window and each box to its end. The generators yield as those of exploring.js do.

const AFTER_SCROLL = 0;
const SCROLL_STEP = 0.75; // of the view's height

function scrolls(node) {
  if (node.scrollHeight <= node.clientHeight + 20 || node.clientHeight < 50 || node === document.documentElement) return false;
  const { overflowY } = getComputedStyle(node);
  // A virtual list may draw its own scroll bar.
  const mayBeList = overflowY === "hidden" && node.scrollHeight > 2 * node.clientHeight;
  return (mayBeList || /auto|scroll/.test(overflowY)) && !node.matches("pre, code, textarea, select");
}

const boxOf = (scroller) => (scroller === snapshot ? (document.scrollingElement ?? scroller.live) : scroller.live);

// A chat or a log starts at its end, and grows at the top.
function* scrollToStart(scroller) {
  do {
    const { scrollTop, scrollHeight } = boxOf(scroller);
    boxOf(scroller).scrollTo({ top: -scrollHeight, behavior: "instant" }); // a reversed column counts down from 0
    if (boxOf(scroller).scrollTop > scrollTop - 1) return;
    yield AFTER_SCROLL;
    updateSnapshot(NO_CAUSE);
  } while (within("loads of more content"));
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
  const box = () => boxOf(scroller);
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
    isScrollingOn = !atEnd;
    yield atEnd && moved ? Math.max(AFTER_SCROLL, ...[...polling].filter((delay) => delay < 1000)) : AFTER_SCROLL;
    isScrollingOn = false;
    updateSnapshot(scroll);
    if (addedText > added) yield* useControls(area);
    const hasRoom = box().scrollTop + box().clientHeight < box().scrollHeight - 2 && moved >= 1 && !isPast;
    const grew = addedText > added && (atEnd || box().scrollHeight > scrollHeight + scroll.height / 2);
    goesOn = grew ? within("loads of more content") : !atEnd || hasRoom;
  }
}
