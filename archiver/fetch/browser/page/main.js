// What rendering.py calls. These files share one scope, and run in every page before its own scripts.

const AFTER_LOAD = 60;
const BLANK_ROUNDS = 10;
const LITTLE_TEXT = 500; // characters
const SPINNERS = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i]";
const { replaceState } = History.prototype;

// Painting takes most of the time of a scroll, and nobody looks.
const unpainted = new CSSStyleSheet();
unpainted.replaceSync("html { opacity: 0 !important }");
document.adoptedStyleSheets = [unpainted];

const mainContent = () => document.querySelector("main, [role=main]") ?? document.body ?? inert.body;
const isSparse = () => liveText(mainContent()).replace(/\s+/g, " ").length < LITTLE_TEXT;

function isBlank() {
  return PLACEHOLDER.test(liveText(mainContent())) && !mainContent().querySelector("img, svg, canvas, iframe, video");
}

function looksUnfinished() {
  const saysLoading = (node) => !node.childElementCount && PLACEHOLDER.exec(liveText(node))?.[1];
  const isBusy = (node) => (node.matches(SPINNERS) || saysLoading(node)) && isShown(node);
  return isSparse() && (isBlank() || [...mainContent().querySelectorAll("*")].some(isBusy));
}

let loaded = null; // the page as it was before any click

// Yields like the generators of exploring.js, and LOADED before the first click or scroll.
function* steps(request) {
  do yield AFTER_LOAD;
  while (document.readyState !== "complete");
  // Work that we cannot see, as in a worker, may still be going on.
  for (let round = 1; round <= BLANK_ROUNDS && looksUnfinished(); round++) {
    if (round === BLANK_ROUNDS - 1) runPostponedTimers();
    yield 2 * AFTER_LOAD;
  }
  noteLoaded(request);
  yield "loaded";
  yield* explorePage(request);
}

function noteLoaded(request) {
  takeSnapshot();
  loaded = { url: request.url, location: location.href, base: document.baseURI, title: pageTitle(request) };
}

let generator = null;
let step = { value: AFTER_LOAD };

// Takes the next step if no request was under way during the last wait, and waits again.
async function advance(request, wasIdle) {
  const isFirst = !generator;
  generator ??= steps(request);
  if (wasIdle || isFirst) {
    if (loaded) forgetTimers();
    step = generator.next();
  }
  if (step.done) return { state: "done" };
  if (step.value === "loaded") return { state: "loaded", location: loaded.location, storage: storedLogin(request) };
  await stillness(step.value);
  return { state: "waiting", addedText };
}

// An app may renew its token, after which the old one is void.
function storedLogin({ storageKeys }) {
  return Object.fromEntries(storageKeys.map((key) => [key, localStorage.getItem(key)]).filter(([, value]) => value));
}

function result(request) {
  if (!loaded) noteLoaded(request);
  return { html: serialize(loaded), bound: boundHit, isBlank: isBlank(), isSparse: isSparse() };
}

// Leaves nothing running, and nothing stored, for the next page of this tab.
function end() {
  observer.disconnect();
  document.open(); // drops every listener
  document.close();
  stopTimers();
  window.requestAnimationFrame = window.setTimeout = window.setInterval = () => 0;
  sessionStorage.clear();
  localStorage.clear();
  window.name = "";
  // Or else a route of the same shell would not load anew.
  replaceState.call(history, null, "", "?archiver-ended");
}

Object.defineProperty(window, "__archiver", { value: { advance, result, end } });
