"""The cost of each part of a rule. The higher it is, the likelier the rule fails on other pages."""

import re

# One step of a selector.
ID = 0.8
CLASS = 1.0
MEANINGFUL_ATTRIBUTE = 0.9
OTHER_ATTRIBUTE = 1.6
LAYOUT_ATTRIBUTE = 2.0
LINK_TARGET = 1.6
LANDMARK = 1.0
TAG = 0.5
NO_CLASS = 1.6
FIRST_OR_LAST = 2.0
POSITION = 2.8
GENERATED_NAME = 1.5
STYLE_NAME = 0.7
NAMED_LIKE_THE_FIELD = -0.4
NAMED_LIKE_THE_VALUE = 1.5

# Between steps.
SKIPPED_LEVEL = 0.1
SIBLING = 0.7

# A label.
LABEL = 0.7
PLAIN_TEXT_AS_LABEL = 2.6
TEXT_BEFORE_THE_VALUE = 0.05  # for each text between the two
WORD_OF_A_HEADING = 0.4  # past the second: long headings tend to be a page's own
LABEL_ALONE_FOR_A_LIST = 2.2
LABEL_OF_MUCH_ELSE = 0.8
LABEL_OF_A_REPEATED_GROUP = 1.8  # another such group may have the label where this one lacks it

# How the text is read.
WRAPPER = 0.1
WRAPPER_OF_AN_ITEM = 0.7
OWN_TEXT = 0.6
LINE = 1.3
ATTRIBUTE = 1.8
SPLIT = 0.8
PATTERN = 1.5

# Where the value stands.
JSON_LD = 2.6
ANY_JSON_LD_TYPE = 0.5
BESIDE_THE_CONTENT = 1.0
HIDDEN = 1.5
IN_PROSE = 0.8
REPETITION = 0.6
UNDER_ANOTHER_NAME = 2.5

# What the whole field does on the examples.
UNANCHORED = 2.5  # it has nothing but common tags and positions
UNANCHORED_IN_A_ROW = 0.8
LIST_WITHOUT_CONTAINER = 0.9
OTHER_MATCHES = 1.2  # it is right only because the first match wins
OTHER_MATCHES_DOUBLED = 0.3
AMBIGUOUS_IN_OTHER_ROWS = 3.0
MISSING_IN_OTHER_ROWS = 6.0  # times their share
OTHER_SPACING = 0.5
OTHER_ORDER = 3.0
WRONG_ROWS = 20.0  # a row is missed, or something else gives a record

LANDMARKS = frozenset({"h1", "title", "main", "article", "time", "address", "caption", "figcaption"})
CONTAINERS = LANDMARKS | {"head", "header", "footer", "nav", "aside", "h2", "h3", "dl", "blockquote", "pre"}
LABEL_TAGS = frozenset({"th", "dt", "label", "b", "strong", "legend", "summary", "caption"})
LABEL_NAMES = re.compile("label|title|head|key|term|name", re.IGNORECASE)
MEANINGFUL_ATTRIBUTES = re.compile(r"itemprop|property|name|rel|role|accesskey|data-(test|qa|field|cy).*")
LAYOUT_ATTRIBUTES = re.compile(r"v?align|width|height|(bg)?color|size|face|(col|row)span|border|cell.*|style")
IGNORED_ATTRIBUTES = re.compile(r"on.*|href|src.*|xmlns.*|target|tabindex|lang|dir|content|value|alt")
GENERATED_NAMES = re.compile(r"\d{3}|\d[a-zA-Z]+\d|^(css|sc|jsx|svelte)-|^_\w{5}|[-_]\d+$|^id\d")
STYLE_NAMES = re.compile(
    r"(^|[-_])(col|row|span\d|grid|flex|clear(fix)?|left|right|center|inline|bold|small|large|odd|even"
    r"|active|first|last|size|color|spacing|font|[mp][trblxy]?-\d+|xs|sm|md|lg|xl)($|[-_])"
)
ASIDE_TAGS = frozenset({"nav", "aside", "footer"})
ASIDE_NAMES = re.compile(r"nav|crumb|sidebar|footer|related|recommend|carousel|menu", re.IGNORECASE)
HIDDEN_STYLE = re.compile(r"display: ?none|visibility: ?hidden")
