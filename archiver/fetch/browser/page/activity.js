// Tells when the page is still: its content has stopped changing and no short timer is running.

const { Promise, setTimeout: nativeTimeout, setInterval: nativeInterval, clearTimeout: nativeClear } = window;
const requestFrame = requestAnimationFrame.bind(window);
const requestIdle = requestIdleCallback.bind(window);
const now = performance.now.bind(performance);

const SHORTEST_TIMER = 5; // times are in milliseconds
const LONGEST_TIMER = 3000;
const LONGEST_CHANGING = 5000;
const SHORTEST_SLIDE = 500;
const LONGEST_ROTATION = 2000;
const LONGEST_SLIDE_TEXT = 200; // characters
const IDLE_POLLING = 1000; // timers of one delay that change nothing for this long are polling

const dirty = new Set(); // the nodes that changed since the last snapshot, with their ancestors
let changedAt = 0;
let changes = 0;
let hasSnapshot = false;

const observer = new MutationObserver(noteMutations);

function observe(root) {
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: hasSnapshot });
}

function noteMutations(records) {
  for (const { type, target } of records) {
    if (type !== "attributes") [changedAt, changes] = [now(), changes + 1];
    if (hasSnapshot) markDirty(target);
  }
}

function markDirty(node) {
  for (; node && !dirty.has(node); node = parentOf(node)) dirty.add(node);
}

function parentOf(node) {
  return node.assignedSlot ?? node.parentNode ?? (node instanceof ShadowRoot ? node.host : null);
}

observe(document);
const { attachShadow } = Element.prototype;
Element.prototype.attachShadow = function (options) {
  // An open root tells each node its slot.
  const root = attachShadow.call(this, { ...options, mode: "open" });
  observe(root);
  if (hasSnapshot) markDirty(this);
  return root;
};

const elementCount = () => document.getElementsByTagName("*").length;
const pageText = () => document.body?.textContent ?? "";
const pageContent = () => `${elementCount()} ${pageText()}`;

// Says at each call whether an interval has only swapped a few words for some seconds, as a slide show does.
// It is then stopped, after a number of turns that does not depend on the machine's speed.
function rotationTest(delay) {
  let [first, text, turns] = [null, "", 0];
  return () => {
    const [before, elements] = [text, elementCount()];
    text = pageText();
    const isSwap = first?.elements === elements && Math.abs(text.length - first.length) < LONGEST_SLIDE_TEXT;
    if (!isSwap) [first, turns] = [{ elements, length: text.length }, 0];
    else if (text !== before) turns++;
    return turns > 0 && turns * delay >= LONGEST_ROTATION;
  };
}

const awaited = new Map(); // the short timers that may still bring content: id -> delay
const postponed = new Map(); // the long ones: id -> callback
const polling = new Set(); // delays
const fired = new Map(); // delay -> the number of changes before it last fired
const fruitless = new Set(); // long delays that changed nothing, such as that which hides a scroll bar
const idleRuns = new Map(); // delay -> [how often it has fired, the content of the page meanwhile]

// A long timer is a request's time-out, which our pacing would trip, or a pop-up or carousel,
// which would make the result depend on the machine's speed. So it does not fire.
function startTimer(start, repeats, handler, delay, parameters) {
  delay = Number(delay) || 0;
  if (delay < SHORTEST_TIMER || typeof handler !== "function") return start(handler, delay, ...parameters);
  const run = () => handler.apply(window, parameters);
  if (delay > LONGEST_TIMER) {
    const id = nativeTimeout(() => {});
    postponed.set(id, run);
    return id;
  }
  const rotates = repeats && delay >= SHORTEST_SLIDE ? rotationTest(delay) : () => false;
  const id = start(() => {
    if (rotates()) return window.clearInterval(id);
    if (awaited.has(id)) noteFiring(delay);
    if (!repeats || polling.has(delay)) awaited.delete(id);
    run();
  }, delay);
  if (!polling.has(delay)) awaited.set(id, delay);
  return id;
}

function noteFiring(delay) {
  if (delay >= IDLE_POLLING) fired.set(delay, changes);
  const content = pageContent();
  const [count, before] = idleRuns.get(delay) ?? [];
  const runs = content === before ? count + 1 : 1;
  idleRuns.set(delay, [runs, content]);
  if (runs > 1 && runs * delay >= IDLE_POLLING) polling.add(delay);
}

window.setTimeout = (handler, delay, ...rest) => startTimer(nativeTimeout, false, handler, delay, rest);
window.setInterval = (handler, delay, ...rest) => startTimer(nativeInterval, true, handler, delay, rest);
window.clearTimeout = window.clearInterval = (id) => {
  awaited.delete(id);
  postponed.delete(id);
  nativeClear(id);
};
AbortSignal.timeout = () => new AbortController().signal;
Object.defineProperty(XMLHttpRequest.prototype, "timeout", { set() {}, get: () => 0, configurable: true });

function runPostponedTimers() {
  const callbacks = [...postponed.values()];
  postponed.clear();
  for (const callback of callbacks) nativeTimeout(callback);
}

function stopTimers() {
  for (let id = nativeTimeout(() => {}); id > 0; id--) nativeClear(id);
}

const sleep = (time) => new Promise((resolve) => nativeTimeout(resolve, time));

// A frame runs the scroll handlers and observers, and the idle callback comes after what they queued.
async function nextFrame() {
  await new Promise(requestFrame);
  await new Promise((resolve) => requestIdle(resolve, { timeout: 200 }));
}

let neverStill = false;

// Before each click or scroll: earlier timers have had their chance.
function forgetTimers() {
  for (const [delay, before] of fired) fruitless[changes === before ? "add" : "delete"](delay);
  for (const timers of [awaited, idleRuns, fired]) timers.clear();
}

let isScrollingOn = false; // another scroll step follows
const awaitsTimer = () => [...awaited.values()].some((delay) => !(isScrollingOn && fruitless.has(delay)));

// Resolves once nothing has changed for `quiet` milliseconds and a frame, or when it is clear that it never will.
async function stillness(quiet) {
  const start = now();
  const deadline = start + (neverStill ? LONGEST_CHANGING / 20 : LONGEST_CHANGING);
  let [content, changesSeen, stillSince] = [null, changes, Math.max(changedAt, start)];
  for (let repeats = 0; now() < deadline; ) {
    await nextFrame();
    if (changes !== changesSeen) {
      // Some pages draw the same again in every frame.
      const before = content;
      [content, changesSeen] = [pageContent(), changes];
      repeats = content === before ? repeats + 1 : 0;
      if (repeats < 3) {
        stillSince = changedAt;
        continue;
      }
    }
    const isBusy = awaitsTimer() || document.readyState !== "complete";
    const left = stillSince + quiet - now();
    if (!isBusy && left <= 0) return;
    if (document.readyState !== "complete" && now() > start + 100) return; // it waits for the network
    await sleep(isBusy ? 25 : left);
    if (!isBusy && changes === changesSeen && !awaitsTimer()) return;
  }
  neverStill = true;
}
