// The snapshot as a document that stands on its own.

const ROUTE = /^#!?\//;
const AROUND_THE_CONTENT = "nav, aside, footer, dialog, [role=navigation], [role=banner], [role=dialog]";

// What tells one page of an app from another.
function pathOf(url) {
  return url.pathname + (ROUTE.test(url.hash) ? url.hash.replace(/^#!?\/|[?#].*/g, "") : "");
}

// The first heading of the content that does not only repeat `title`.
function headline(title = "") {
  const content = document.querySelector("main, [role=main]") ?? document;
  const isOwn = (heading) =>
    !heading.closest(AROUND_THE_CONTENT) && !heading.matches("header:not(main *, article *, section *) *") && isShown(heading);
  const headings = [...content.querySelectorAll("h1"), ...content.querySelectorAll("h2")];
  const texts = headings.slice(0, 10).filter(isOwn).map((heading) => ({ heading, text: labelOf(heading) }));
  const [first, second] = texts.filter(({ text }) => text);
  return (first?.text === title && second?.heading.localName === "h1" ? second : first)?.text ?? "";
}

// An app that has one <title> for all its routes leaves it to the heading to name the page.
function pageTitle({ url, shellTitle }) {
  const heading = headline(document.title);
  const mayBeShared = ROUTE.test(new URL(url).hash) || ROUTE.test(location.hash) || document.title === shellTitle;
  return mayBeShared && heading && !document.title.toLowerCase().startsWith(heading.toLowerCase()) ? heading : "";
}

function normaliseDocsify(root, url, base) {
  // It writes a section's anchor as a parameter of the route.
  for (const link of root.querySelectorAll("a[href*='?id=']")) {
    const [, page, anchor] = link.getAttribute("href").match(/^((?:[^#]*#)?\/[^?#]*)\?id=([^&#]*)$/) ?? [];
    const isOwn = page && pathOf(new URL(page, base)) === pathOf(new URL(url));
    if (page) link.setAttribute("href", `${isOwn ? "" : page}#${anchor}`);
  }
  // Version 4 calls a tip "warn", and an important note "tip".
  for (const note of root.querySelectorAll(".markdown-section p:is(.tip, .warn, .callout)")) {
    const kind = note.matches(".warn, .callout.tip") ? "tip" : "important";
    const box = Object.assign(inert.createElement("div"), { className: `admonition ${kind}` });
    note.replaceWith(box);
    box.appendChild(note).removeAttribute("class");
  }
  // Code without a language is called "markup".
  for (const node of root.querySelectorAll("pre[data-lang=markup], pre[data-lang=markup] > code")) {
    for (const name of ["data-lang", "class"]) node.removeAttribute(name);
  }
}

function serialize({ url, base, title }) {
  omitInnerPanels(snapshot);
  const root = snapshot.appendTo(inert.createElement("div"));
  const head = root.querySelector("head") ?? root;
  const add = (tag, properties) => head.prepend(Object.assign(inert.createElement(tag), properties));
  if (title) {
    head.querySelectorAll("title, meta[property$=':title'], meta[name$=':title']").forEach((node) => node.remove());
    add("title", { textContent: title });
  }
  for (const href of otherPages) add("link", { rel: "next", href });
  if (window.$docsify) normaliseDocsify(root, url, base);
  // A router may have moved the page to another folder, and its relative links with it.
  if (new URL(".", base).href !== new URL(".", url).href) add("base", { href: base });
  root.querySelectorAll("meta[charset], meta[http-equiv=content-type i]").forEach((meta) => meta.remove());
  add("meta", {});
  head.firstChild.setAttribute("charset", "utf-8");
  return `<!DOCTYPE html>${root.outerHTML}`;
}
