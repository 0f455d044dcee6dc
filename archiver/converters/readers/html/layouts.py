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
        "MkDocs",
        "mkdocs",
        "article.md-content__inner, script[src*=search/main.js], div#mkdocs_search_modal",
        ("article.md-content__inner", "[role=main]", "div#main-content", "main"),
        "a.md-content__button, form.md-feedback, nav.md-tags",
    ),
    Layout(
        "Docusaurus",
        "docusaurus",
        "div#__docusaurus",
        (".theme-doc-markdown", "main article", "main"),
        "nav.pagination-nav, nav.theme-doc-breadcrumbs, .theme-doc-toc-mobile, .theme-doc-footer",
    ),
    Layout("VitePress", "vitepress", "div#VPContent", ("main .vp-doc", "div#VPContent")),
    Layout("VuePress", "vuepress", "", (".theme-default-content", "[vp-content]")),
    Layout("Starlight", "starlight", "", ("main",), "main footer"),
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
        "MediaWiki",
        "mediawiki",
        "div#mw-content-text",
        ("#firstHeading, #mw-content-text",),
        "div#toc, .navbox, div.navbar, .printfooter, .noprint, .mw-empty-elt, .vertical-navbox",
    ),
    Layout("DokuWiki", "dokuwiki", "", ("div.page",), "div#dw__toc, div.secedit"),
    Layout(
        "Confluence",
        "",
        "body#com-atlassian-confluence, meta[name=confluence-base-url], div#main-content.wiki-content",
        ("#title-text, #main-content, #page-comments",),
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
