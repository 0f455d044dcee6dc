// Runs in every page before its own scripts.
(() => {
  // These open sockets that interception does not see.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) {
    delete window[name];
  }

  // Content often arrives on a short timer, so the page has not settled while one runs.
  const LONGEST_TIMER = 3000;
  const timers = new Set();
  const { setTimeout: set, clearTimeout: clear } = window;
  window.setTimeout = (handler, delay, ...rest) => {
    const id = set(handler, delay, ...rest);
    if (delay > 0 && delay <= LONGEST_TIMER) {
      timers.add(id);
      set(() => timers.delete(id), delay);
    }
    return id;
  };
  window.clearTimeout = (id) => {
    timers.delete(id);
    clear(id);
  };

  const shadows = new WeakMap(); // closed roots too
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    shadows.set(this, root);
    return root;
  };

  // The children as they are shown: a component's shadow tree, and in a slot what was put there.
  function shownChildren(node) {
    if (node instanceof HTMLSlotElement && node.assignedNodes().length) return node.assignedNodes();
    return (shadows.get(node) ?? node.shadowRoot ?? node).childNodes;
  }

  // The copy lives in a document without a window, where no component comes to life.
  function shownCopy() {
    const inert = document.implementation.createHTMLDocument("");
    const root = inert.importNode(document.documentElement ?? inert.documentElement, false);
    const queue = [[document.documentElement ?? root, root]];
    for (const [node, copy] of queue) {
      for (const child of shownChildren(node)) {
        if (child.localName !== "noscript") {
          queue.push([child, copy.appendChild(inert.importNode(child, false))]);
        }
      }
    }
    for (const slot of root.querySelectorAll("slot")) slot.replaceWith(...slot.childNodes);
    return root;
  }

  function serialize(url) {
    const root = shownCopy();
    const head = root.querySelector("head") ?? root;
    const prepend = (tag, name, value) => {
      const element = root.ownerDocument.createElement(tag);
      element.setAttribute(name, value);
      head.prepend(element);
    };
    // A router may have moved the page to another folder, and its relative links with it.
    const folder = (address) => new URL(".", address).href;
    if (folder(location.href) !== folder(url)) prepend("base", "href", document.baseURI);
    root.querySelectorAll("meta[charset], meta[http-equiv=content-type i]").forEach((meta) => meta.remove());
    prepend("meta", "charset", "utf-8");
    return `<!DOCTYPE html>${root.outerHTML}`;
  }

  // Sizes rather than text, so that a ticking clock is no change.
  function look() {
    const size = `${document.getElementsByTagName("*").length} ${document.body?.textContent.length}`;
    return [document.readyState === "complete" ? size : "", timers.size > 0];
  }

  Object.defineProperty(window, "__archiver", { value: { look, serialize } });
})();
