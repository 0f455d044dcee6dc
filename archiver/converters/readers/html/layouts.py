"""Where known generators put a page's content. The first layout with evidence on the page is taken."""

from typing import NamedTuple


class Layout(NamedTuple):
    """All fields but the first two are selectors: see `index`."""

    name: str
    generator: str = ""  # part of the page's `meta name=generator`, in lower case
    evidence: str = ""  # or anything that only this generator writes
    content: tuple[str, ...] = ()  # the first that matches is kept; if none does, the classifier chooses
    chrome: str = ""  # left out, also inside the content


_DOCBOOK_CHROME = "div.navheader, div.navfooter, ul.docnav, p#title, div#banner, div.NAVHEADER, div.NAVFOOTER"
# The breadcrumbs, date and pager of Nextra and of Hextra, its port to Hugo, have only Tailwind's classes.
_NEXTRA_CHROME = """
    main > div[class*=text-gray-500][class*=overflow-hidden], main > div[class*=border-t][class*=pt-8],
    main > div[class*=text-xs][class*=mt-12]
"""

LAYOUTS = (
    Layout(
        "Sphinx",
        "sphinx",
        """script[src*=documentation_options.js], script[src*=_static/doctools.js], div.sphinxsidebar,
        div.rst-content, link[href*=_static/pygments.css]""",
        (
            "[itemprop=articleBody]",
            "article.bd-article",
            "article.md-content__inner",
            "div.body[role=main]",
            "[role=main]",
            "div.bodywrapper > div.body",
            "div#yui-main",
            "main",
        ),
        "div.related, div.sphinxsidebar, .prev-next-area, .rst-footer-buttons, a.md-content__button",
    ),
    Layout(
        "Material for MkDocs",
        "",
        ".md-main .md-content__inner, article.md-content__inner, div.md-container > main.md-main",
        ("div.md-container", ".md-content__inner"),  # a landing page's own sections stand beside `main`
        """.md-container > nav, .md-container > footer, .md-sidebar, .md-footer, .md-top, nav.md-path,
        nav.md-pagination, nav.md-post__authors, a.md-content__button, form.md-feedback, nav.md-tags""",
    ),
    Layout(
        "MkDocs",
        "mkdocs",
        "script[src*=search/main.js], div#mkdocs_search_modal",
        ("[role=main]", "div#main-content", "main"),
    ),
    Layout(
        "Docusaurus",
        "docusaurus",
        "div#__docusaurus",
        ("div.main-wrapper", "main"),
        """.theme-doc-sidebar-container, aside[class*=docSidebarContainer], .row > aside.col,
        nav.pagination-nav, nav.theme-doc-breadcrumbs, .theme-doc-toc-mobile, .theme-doc-toc-desktop,
        div[class*=tableOfContents_], .theme-doc-version-badge, .theme-doc-footer, .theme-edit-this-page,
        .theme-last-updated, .theme-back-to-top-button""",
    ),
    Layout(
        "docsify",
        "",
        "section.content article.markdown-section",
        ("body",),  # a cover page stands before `main`
        """aside.sidebar, .sidebar-toggle, nav.app-nav, #skip-to-content, div.progress,
        .docsify-pagination-container, .docsify-copy-code-button""",
    ),
    Layout("VitePress", "vitepress", "div#VPContent", ("main .vp-doc", "div#VPContent")),
    Layout("VuePress", "vuepress", "", ("main.home, main.vp-home", ".theme-default-content", "[vp-content]")),
    Layout("Starlight", "starlight", "", ("main",), "main > footer, .sl-container > footer"),
    Layout(
        "Hextra",
        "",
        "footer.hextra-footer, .hextra-nav-container, aside .hextra-scrollbar",
        ("main", "article", "body > div[class*=mx-auto]"),
        f"aside.hextra-sidebar-container, aside.sidebar-container, nav.hextra-toc, {_NEXTRA_CHROME}",
    ),
    Layout(
        "Nextra",
        "",
        "#nextra-skip-nav, header.nextra-navbar, .nextra-nav-container",
        ("main", "article", "body"),
        f""".nextra-navbar, .nextra-nav-container, .nextra-mobile-nav, .nextra-sidebar, .nextra-toc,
        .nextra-sidebar-container, .nextra-skip-nav, .nextra-banner, .nextra-breadcrumb, body > div > footer,
        {_NEXTRA_CHROME}""",
    ),
    Layout(
        "Fumadocs",
        "",
        "#nd-page, #nd-home-layout",
        ("article#nd-page", "#nd-page article", "#nd-home-layout"),
        "#nd-nav, article > div[class*=@container].grid.gap-4, article > div.text-fd-muted-foreground.flex",
    ),
    Layout(
        "Rspress",
        "rspress",
        "",
        ("div.rspress-doc", "div#__rspress_root"),
        "header.rp-nav, .rp-llms-hint, .rp-llms-container, .rp-home-footer",
    ),
    Layout("Mintlify", "mintlify", "", ("#content-area",), "#pagination, footer#footer, .feedback-toolbar"),
    Layout("Hugo Book", "", "aside.book-menu", ("div.book-page",), ".book-header, .book-footer"),
    Layout("Relearn", "", "main#R-body-inner", ("main#R-body-inner",), "footer.footline"),
    Layout("TypeDoc", "", ".tsd-generator, .tsd-page-toolbar", ("div.col-content",), ".tsd-breadcrumb"),
    Layout("JSDoc", "", "script[src*=scripts/linenumber.js]", ("div#main",)),
    Layout("pdoc", "", "main.pdoc", ("main.pdoc",)),
    Layout("Notion export", "", "article.page > div.page-body", ("article.page",)),
    Layout("Google Docs", "", "body.doc-content, #contents > div.doc-content", (".doc-content",)),
    Layout(
        "Confluence export",
        "",
        "body.aui-theme-default section.footer-body > div#footer-logo",
        ("div#main",),
        "div#breadcrumb-section",
    ),
    Layout(
        "mdBook",
        "",
        "nav#sidebar .sidebar-scrollbox, div#menu-bar-hover-placeholder, div#mdbook-menu-bar",
        ("main",),
    ),
    Layout(
        "rustdoc",
        "rustdoc",
        "",
        ("section#main-content", "section#main", "body"),
        "span.out-of-band, rustdoc-toolbar, button#copy-path, nav.sidebar, nav.sub, a.tooltip",
    ),
    Layout("gtk-doc", "gtk-doc", "", ("body",), "table.navigation, div.footer"),
    Layout("gi-docgen", "", "nav.devhelp-hidden", ("section#main",)),
    Layout("DocBook", "docbook", "", ("body",), _DOCBOOK_CHROME),
    Layout("Publican", "publican", "", ("body",), _DOCBOOK_CHROME),
    Layout("DocBook within a site", "", "div.navheader, div.navfooter", ("#docContent",), _DOCBOOK_CHROME),
    Layout("Antora", "antora", "", ("article.doc",), "nav.pagination"),
    Layout("AsciiDoc", "asciidoc", "", ("body",), "div#footer, div#toc.toc2"),
    Layout(
        "Javadoc",
        "javadoc",
        "a[id=navbar.top], div#navbar-top.top-nav, td.NavBarCell1",
        ("main", "body"),
        """div.topNav, div.subNav, div.bottomNav, header.flex-header, p.legalCopy, p.legal-copy, noscript,
        div.table-tabs, nav.toc""",
    ),
    Layout(
        "Doxygen",
        "doxygen",
        "",
        ("div#doc-content", "body"),
        """div#top, div#side-nav, div#nav-path, div#MSearchSelectWindow, div#MSearchResultsWindow,
        address.footer, hr.footer, div.header > div.summary, div.levels, div.tabs, div.navpath, span.arrow,
        div#page-nav""",
    ),
    Layout(
        "Texinfo",
        "",
        "meta[name=Generator][content*=texi], meta[name=Generator][content*=makeinfo]",
        ("body",),
        "div.header, div.nav-panel, table.header, table.nav-panel, body > hr, body > div > hr",
    ),
    Layout("Docutils", "docutils", "", ("body > div.document", "body > main")),
    Layout("Pandoc", "pandoc", "", ("main",)),
    Layout("Quarto", "quarto", "", ("main#quarto-document-content",)),
    Layout("Just the Docs", "", "script[src*=just-the-docs.js]", ("main", "div#main-content")),
    Layout("Docsy", "", "div.td-content", ("div.td-content",), ".feedback--title, .feedback--response"),
    Layout("ExDoc", "exdoc", "", ("div#content",), "footer, div.bottom-actions, a.icon-action"),
    Layout("Documenter", "", "article#documenter-page", ("article#documenter-page",)),
    Layout("Haddock", "", "div#package-header", ("div#content",), "div#synopsis"),
)
