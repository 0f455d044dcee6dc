// Conveniences. Every screen works without them.

const announcer = document.querySelector(".announcer");

/** The HTML that a URL gives without the frame around it. */
async function fetchBare(href) {
  const url = new URL(href, location);
  url.searchParams.set("bare", "");
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.statusText);
  const template = document.createElement("template");
  template.innerHTML = await response.text();
  return template.content;
}

function searchWhileTyping() {
  const form = document.querySelector("form.search");
  const input = form.elements.q;
  const panel = form.querySelector(".suggestions");
  const options = () => [...panel.querySelectorAll("[role=option]")];
  const selected = () => (panel.hidden ? null : panel.querySelector("[aria-selected=true]"));
  let isBusy = false;

  function select(option) {
    for (const each of options()) each.setAttribute("aria-selected", each === option);
    if (option) input.setAttribute("aria-activedescendant", option.id);
    else input.removeAttribute("aria-activedescendant");
    option?.scrollIntoView({ block: "nearest" });
  }

  function show(isShown) {
    panel.hidden = !isShown;
    input.setAttribute("aria-expanded", isShown);
    select(null);
  }

  function say(text) {
    panel.replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
    show(document.activeElement === input);
  }

  // One request at a time, so that a slow search does not queue one for each key.
  async function update() {
    const query = input.value.trim();
    if (!query) return show(false);
    if (isBusy) return;
    isBusy = true;
    const slow = setTimeout(say, 700, "Searching… The first search of an archive builds its index.");
    try {
      panel.replaceChildren(await fetchBare(`${form.action}?${new URLSearchParams({ q: query })}`));
      show(document.activeElement === input);
      announcer.textContent = `${Math.max(options().length - 1, 0)} results`;
    } catch {
      say("The reader does not answer. Is archiver serve still running?");
    }
    clearTimeout(slow);
    isBusy = false;
    if (query !== input.value.trim()) update();
  }

  input.setAttribute("role", "combobox");
  input.setAttribute("aria-controls", panel.id);
  show(false);
  input.addEventListener("input", update);
  input.addEventListener("blur", () => show(false));
  panel.addEventListener("mousedown", (event) => event.preventDefault()); // the input keeps the focus
  panel.addEventListener("click", () => input.blur());
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && panel.hidden) update();
    else if (step) {
      const choices = [null, ...options()];
      select(choices.at((choices.indexOf(selected()) + step) % choices.length));
    } else if (event.key === "Enter" && selected()) selected().click();
    else if (event.key === "Escape" && !panel.hidden) show(false);
    else return;
    event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
}

/** The words that were marked in a search result are marked in the section that it leads to. */
function carryMatches() {
  const MOST_MATCHES = 200;
  function highlight() {
    const key = `matches in ${location.pathname}`;
    const words = JSON.parse(sessionStorage.getItem(key)) ?? [];
    const article = document.querySelector("article");
    sessionStorage.removeItem(key);
    if (!words.length || !article || !CSS.highlights) return;
    const pattern = new RegExp(words.map((word) => word.replace(/\W/g, "\\$&")).join("|"), "gi");
    const section = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    texts.currentNode = section ?? article;
    const ranges = [];
    while (ranges.length < MOST_MATCHES && texts.nextNode()) {
      const node = texts.currentNode;
      for (const { 0: word, index } of node.data.matchAll(pattern)) {
        ranges.push(new StaticRange({ startContainer: node, startOffset: index, endContainer: node, endOffset: index + word.length }));
      }
    }
    CSS.highlights.set("matches", new Highlight(...ranges));
    const first = ranges[0]?.startContainer.parentElement;
    const isNear = section && !new URLSearchParams(location.search).has("with");
    if (!isNear && first?.getBoundingClientRect().top > innerHeight) first.scrollIntoView({ block: "center" });
  }
  document.addEventListener("click", (event) => {
    const result = event.target.closest(".results a, .suggestions a");
    if (!result) return CSS.highlights?.clear();
    const words = [...result.querySelectorAll("mark")].map((mark) => mark.textContent);
    sessionStorage.setItem(`matches in ${result.pathname}`, JSON.stringify(words));
  });
  addEventListener("hashchange", highlight);
  highlight();
}

function openBranchesInPlace() {
  document.addEventListener("click", async (event) => {
    const link = event.target.closest(".tree :is(.toggle, .caption, .later)");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const item = link.closest("li");
    if (item.ariaBusy) return;
    let branch = item.querySelector(".tree");
    if (branch) branch.hidden = !branch.hidden;
    else {
      item.ariaBusy = "true";
      branch = await fetchBare(link.href).then((found) => found.firstElementChild, () => null);
      item.ariaBusy = null;
      if (!branch) return location.assign(link.href);
      if (link.matches(".later")) {
        const entries = [...branch.children].filter((entry) => entry.querySelector(".entry, .later"));
        item.replaceWith(...entries);
        return entries[0]?.querySelector("a").focus();
      }
      item.append(branch);
    }
    item.querySelector(".toggle")?.setAttribute("aria-expanded", !branch.hidden);
  });
}

/** From page to page, the contents stay where they were, as long as that shows the current page. */
function keepSidebarPosition() {
  const sidebar = document.querySelector(".sidebar");
  const current = sidebar?.querySelector("[aria-current]");
  if (!current) return;
  function reveal() {
    sidebar.scrollTop = sessionStorage.getItem("sidebar") ?? 0;
    const top = current.getBoundingClientRect().top - sidebar.getBoundingClientRect().top;
    if (top < 0 || top > sidebar.clientHeight - current.offsetHeight) sidebar.scrollTop += top - sidebar.clientHeight / 3;
  }
  addEventListener("pagehide", () => sessionStorage.setItem("sidebar", sidebar.scrollTop));
  sidebar.addEventListener("toggle", reveal);
  reveal();
}

function followSections() {
  const outline = document.querySelector(".outline");
  if (!outline) return;
  const sections = [...outline.querySelectorAll("a[href^='#']")]
    .map((link) => [link, document.getElementById(link.getAttribute("href").slice(1))])
    .filter(([, heading]) => heading);
  function mark() {
    const [link] = sections.findLast(([, heading]) => heading.getBoundingClientRect().top < 140) ?? [];
    if (link?.ariaCurrent) return;
    outline.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!link) return;
    link.ariaCurrent = "location";
    outline.scrollTop = link.offsetTop - outline.clientHeight / 2;
  }
  addEventListener("scroll", mark, { passive: true });
  outline.addEventListener("click", (event) => {
    if (event.target.closest("a") && outline.matches(":popover-open")) outline.hidePopover();
  });
}

function addCopyButtons() {
  for (const box of document.querySelectorAll(".code")) {
    const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" });
    button.addEventListener("click", async () => {
      const copying = navigator.clipboard.writeText(box.querySelector("pre").textContent.replace(/\n$/, ""));
      announcer.textContent = button.textContent = await copying.then(() => "Copied", () => "Failed");
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    box.append(button);
  }
}

searchWhileTyping();
openBranchesInPlace();
addCopyButtons();
followSections();
keepSidebarPosition();
carryMatches();
