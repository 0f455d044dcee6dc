"""How generators and libraries mark things up: selectors (see `index`) and word lists, without logic."""

# Seen on the page, but no part of its text.
DECORATIONS = """
    span.permalink, .mw-editsection, .mw-cite-backlink, .mw-jump-link, a.viewcode-back, .copybutton,
    .copybtn, .copy-button, .copy-code-button, .md-clipboard, .code-toolbar > .toolbar, clipboard-copy,
    div[class*=language-] > span.lang, div.ttc, summary.hideme, .dynheader > img, tr.inherit_header img,
    .hextra-page-context-menu, .vp-tab-title, .vp-code-tab-title, label.view-source-button, a.tsd-anchor-icon,
    .twoslash-popup-container, .twoslash-floating, .twoslash-completion-list, details.ec-section > summary,
    .ec-section > details > summary, img.expand-control-image, img[src*=icons/bullet_blue.gif]
"""
# A mark beside a heading or, in some themes, the heading's own text.
PERMALINKS = """
    a.headerlink, a.hash-link, a.header-anchor, a.heading-anchor, a.anchorjs-link, a.copiable-link,
    a.copiable-anchor, a.doc-anchor, a.sl-anchor-link, a.subheading-anchor, a.rp-header-anchor
"""
# Text for screen readers, and icon font names. It is kept only where an element has no other text.
SCREEN_READER_TEXT = """
    .sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text, .screen-reader-only, .show-for-sr,
    .element-invisible, .skip-link, .material-icons, .material-icons-outlined, .material-symbols-outlined,
    .material-symbols-rounded
"""
HIDDEN = "[hidden], [style*=none], [style*=hidden]"
# Words in the class, id or role of a hidden element that a click reveals.
PANEL_WORDS = (
    r"tab(?!le)|pane|collaps|accordion|answer|spoiler|toggle|expand|more|region|slide|detail|note|dyncontent"
    r"|inherit|\bS:[0-9a-f]"  # the last is React's, for content that arrives late
)
# Words in the attributes of a button that opens a section, and so is its title.
TOGGLE_WORDS = r"\btab(?!le)|collaps|accordion"
# Words that mark a hidden element as a pop-up, not content.
POPUP_WORDS = r"dialog|modal|popup|pop-up|overlay|cookie|consent|tooltip|menu"

# The tag that an element should have, judging by its class.
TAGS_BY_CLASS = {
    "div": """ul.blockList, ul.blockListLast, li.blockList, ul.summary-list, ul.summary-list > li,
        ul.details-list, ul.details-list > li, ul.member-list, ul.member-list > li""",
    "h1": "div.headertitle > div.title",
    "p": "span[data-as=p], .sl-link-card span.description, span.hextra-card-icon",
    "sup": "span.signature-attributes",
    "h3": "h2.memtitle",
    "figcaption": "div.imageblock > div.title, .wp-caption-text, div.thumbcaption",
}

# Inline elements that a style sheet shows as blocks.
CARDS = (
    "a.card, a.nextra-card, a.hextra-card, a.VPFeature, a.sd-stretched-link, a[data-card], a.tsd-index-link"
)
SEPARATE_PARTS = """
    .VPHero h1 > span, .theme-doc-card-title, .rp-home-hero__content > div, a.md-button, a.sl-link-button
"""
FOLDER_BUTTONS = "ul[class*=filetree] button, div[class*=filetree] button, [role=treeitem] > button"

GOOGLE_DOCS = ".doc-content > p, ul[class*=lst-kix_], ol[class*=lst-kix_]"
ONE_ITEM_LISTS = "ul.bulleted-list, ul.to-do-list, ul.toggle, ol.numbered-list"  # in Notion

NUMBERED_LISTS = """
    ol[type], ol[start], ol[reversed], ol[style], ol[class*=alpha], ol[class*=roman], ol[class*=greek]
"""
# Word's name for a list's numerals, by its `type`, its style, or its class in Docutils and AsciiDoc.
NUMERALS = {
    **dict.fromkeys(("a", "lower-alpha", "lower-latin", "loweralpha"), "lowerLetter"),
    **dict.fromkeys(("A", "upper-alpha", "upper-latin", "upperalpha"), "upperLetter"),
    **dict.fromkeys(("i", "lower-roman", "lowerroman"), "lowerRoman"),
    **dict.fromkeys(("I", "upper-roman", "upperroman"), "upperRoman"),
    **dict.fromkeys(("lower-greek", "lowergreek"), "lowerGreek"),
    "decimal": "",
}

CODE_BLOCKS = """
    div.fragment, div.syntaxhighlighter td.code, div.cm-content, div.CodeMirror-code, div.w3-code,
    table.js-file-line-container, table.hljs-ln, table.crayon-table, div.mermaid, xmp, listing, plaintext,
    code[style*=pre], div[style*=white-space][style*=pre][style*=monospace]
"""
CODE_GUTTERS = """
    td.linenos, span.linenos, .linenodiv, span.lineno, pre.lineno, td.rouge-gutter, td.gutter, pre .gutter,
    span.lnt, pre span.ln, .line-numbers-rows, .line-numbers-wrapper, pre span.line-number,
    pre span.linenumber, .react-syntax-highlighter-line-number, .hljs-ln-numbers, td.blob-num,
    td.crayon-nums, td.listing_lines, .CodeMirror-gutter-wrapper, .CodeMirror-gutters, .cm-gutters,
    pre.src-line-numbers, pre.line-numbers-column, pre.example-line-numbers, span.source-line-no,
    pre a[data-nosnippet], pre span[data-nosnippet], pre > .buttons, pre > span.tooltip
"""
CODE_LINES = "pre span.line, pre span.token-line, pre span.code-line, pre span[data-line]"
# Words in the class of a line that a highlighter shows as removed or added.
REMOVED_LINE_WORDS, ADDED_LINE_WORDS = "del|deleted|removed?", "ins|inserted|add|added"
SIGNATURES = """
    dt.sig, dl.function > dt[id], dl.method > dt[id], dl.class > dt[id], dl.attribute > dt[id],
    dl.data > dt[id], dl.exception > dt[id], dl.classmethod > dt[id], dl.staticmethod > dt[id],
    dt.deftypefn, dt.deffn, dt.def-line
"""
SIGNATURE_BLOCKS = "div.member-signature, div.type-signature, div.memproto, div.doc-signature"
LINKED_SIGNATURES = ".code-header, div.tsd-signature, li.tsd-signature, main.pdoc div.attr"
NOT_A_LANGUAGE = {"default", "none", "nohighlight", "no-highlight", "undefined", "auto", "rouge", "source"}
LANGUAGE_ALIASES = {"python3": "python", "py3": "python", "ipython3": "python"}
# Languages that some highlighters give as a bare class name.
BARE_LANGUAGES = r"""
    bash|c|clojure|console|cpp|csharp|css|dart|diff|dockerfile|elixir|erlang|go|haskell|html|ini|java
    |javascript|js|json|julia|kotlin|lisp|lua|makefile|mermaid|ocaml|perl|php|powershell|python|r|ruby|rust
    |scala|scheme|sh|shell|sql|swift|toml|ts|typescript|xml|yaml
"""

ADMONITIONS = """
    .admonition, .admonitionblock, .theme-admonition, .custom-block, .markdown-alert, div.callout,
    .notecard, .starlight-aside, .confluence-information-macro, div.alert, div.notice, div.hint, div.note,
    div.tip, div.important, div.warning, div.caution, div.danger, aside.note, aside.tip, aside.warning,
    aside.caution, blockquote.blockquote-tag, blockquote.note, blockquote.warning, dl.section.note,
    dl.section.warning, dl.section.attention, details.note, details.info, details.tip, details.warning,
    details.danger, details.failure, details.bug, details.success, details.example, details.question,
    details.abstract, div.nextra-callout, figure.callout, aside.callout, div.rp-callout, div.hint-container,
    div.custom-container, .book-hint, div.notices, div[style*=--callout-color],
    div[class*=overflow-x-auto][class*=rounded-lg][class*=contrast-more:border-current]
"""
ADMONITION_TITLES = r"title|heading|header|label"
# The first row with a word in an admonition's classes gives its kind.
ALERT_WORDS = {
    "caution": {"caution", "danger", "error", "failure", "bug"},
    "warning": {"warning", "warn", "attention"},
    "important": {"important"},
    "tip": {"tip", "success", "check", "idea"},
    "note": {"note", "info", "information", "seealso"},
}
# Where no such word does, the colour of the background; and failing that, a more general word.
ALERT_COLOURS = {
    "red": "caution",
    **dict.fromkeys(("orange", "amber", "yellow"), "warning"),
    "purple": "important",
    "green": "tip",
    "blue": "note",
}
DEFAULT_ALERTS = {
    "hint": "tip",
    **dict.fromkeys(("admonition", "admonitionblock", "callout", "example", "question", "abstract"), "note"),
}
# Classes whose word misleads: Confluence's note is yellow and its warning red.
ALERT_CLASSES = {"information-macro-note": "warning", "information-macro-warning": "caution"}
# Titles that say no more than the alert's own label.
PLAIN_ALERT_TITLES = {**{kind: kind for kind in ALERT_WORDS}, "info": "note", "danger": "caution"}
# The titles of collapsed sections, tabs, cards and code blocks.
LABELS = """
    summary, legend, p.rubric, label.sd-tab-label, .tabbed-set > label, .tab-set > label, .book-tabs > label,
    .sidebar-title, .expand-control-text, .sd-card-title, article.card > p.title, div[class*=codeBlockTitle],
    .highlight span.filename, .code-block-caption, .hextra-code-filename, .rp-codeblock__title,
    .expressive-code span.title, div.nextra-code > div > span, figure.shiki figcaption, .code-block-title-bar,
    .vp-code-block-title-text, th > span.filename
"""

TAB_LABELS = """
    [role=tab], .tabbed-labels > label, .vp-code-group > .tabs > label, .nav-tabs a, .nav-tabs button,
    .ui-tabs-nav a, .rp-tabs__label__item, .vp-code-tab-nav, .vp-tab-nav, button.tab-nav-button
"""
TAB_PANELS = """
    [role=tabpanel], .tabbed-content > .tabbed-block, .vp-code-group > .blocks > div, .tab-pane,
    .ui-tabs-panel, .rp-tabs__content__item, .tab-content-container > .tab-content
"""

NOTE_REFERENCES = """
    a[role=doc-noteref], a[epub:type=noteref], a[rel=footnote], a[data-footnote-ref], a.footnote,
    a.footnote-ref, a.footnote-reference, a.footnoteRef, a.footnote-anchor, a.noteref, a.fnanchor,
    a.sdfootnoteanc, a.sdendnoteanc, a[href*=#fn], a[href*=#_ftn], a[href*=#_edn], sup.reference > a,
    sup.footnote > a, sup.footnoteref > a, sup.footnote-ref > a, sup.footnote-reference > a
"""
NOTE_LABELS = {"label", "backrefs", "fn-backref", "footnote-definition-label", "footnote-label"}
INLINE_NOTES = "span.footnote"

RENDERED_FORMULAS = ".katex, mjx-container, .mwe-math-element, span.MathJax, span.MathJax_CHTML, .MathJax_SVG"
FORMULA_PREVIEWS = ".MathJax_Preview, .MathJax, .MathJax_Display, .MathJax_CHTML, .MathJax_SVG"
DISPLAYED_FORMULAS = ".katex-display > .katex, mjx-container[display=true], img.formulaDsp, div.math img"
FORMULA_IMAGES = "img.math, div.math img, img.formulaInl, img.formulaDsp, img.latex, img.tex"
TEX_CONTAINERS = "span.math, div.math, .arithmatex, .stemblock, code.language-math, p.formulaDsp"
TEX_LIBRARIES = """
    script[src*=mathjax], script[src*=MathJax], script[src*=katex], script#MathJax-script,
    script[type*=mathjax-config]
"""

ICONS = """
    svg, i[class], span[class*=icon], span[class*=fa-], span.bi, span.mdi, span[class*=material-],
    td span.yes, td span.no, td span.check, td span.checkmark, td span.tick, td span.cross, img.emoticon
"""
# An icon's name in the common icon sets, once its prefix and its variant words are removed.
ICON_NAMES = {
    "✓": r"check2?|check-?mark|checkbox-marked|tick|done|ok|yes",
    "✗": r"x|x-?mark|times|close|clear|cross|cancel|remove|no",
    "–": r"minus|dash",
}
ICON_PREFIXES = (
    r"^(sd-)?(fa|bi|mdi|ti|ri|ph|pi|bx|lucide|octicons?|glyphicon|dashicons|emoticon|material)?-?(icon-)?"
)
ICON_VARIANTS = r"\b(circle|square|box|bold|thick|fill(ed)?|line|outlined?|solid|heavy|alt|icon|o|lg|16|24)\b"
CHECKBOXES = """
    li > input[type=checkbox], li > p > input[type=checkbox], li > label > input[disabled],
    td input[type=checkbox], div.checkbox-on, div.checkbox-off, [role=checkbox]
"""
TASK_ITEMS = "ul.inline-task-list > li"

LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-echo")
SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
PLACEHOLDER_IMAGES = (
    r"(^|/)(blank|spacer|pixel|transparent|clear|1x1|lazy|placeholder|loading)\.(gif|png|svg)"
)

VERSION_METAS = ("docusaurus_version", "docsearch:version", "readthedocs-version-slug", "page-version")
VERSION_LABELS = """
    .wy-side-nav-search > div.version, .sidebar-crate .version, span#projectnumber, .sidebar-projectVersion,
    .page-versions > .version-menu-toggle, .nav-panel-explore > .context > .version, .md-version__current,
    .VPNavBarMenu button span.text, select[class*=version] > option[selected], .tsd-page-toolbar a.title
"""
MANUAL_WORDS = (
    r"documentation|docs|manual|reference|dokumentation|documentación|документация|ドキュメント|文档"
)

# Placeholder text on a page whose content is built by scripts.
SHELL_PHRASES = r"loading|please wait|one moment|javascript|skip to (main )?content"
LOGIN_PHRASES = (
    r"(log|sign)[ -]?(in|on)\b|password|authenticat|anmeld|connexion|iniciar sesi|登录|ログイン|вход"
)
