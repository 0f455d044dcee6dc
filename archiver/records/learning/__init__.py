"""Fields learned from a few pages and the values expected of each.

`example_page` finds where a page shows a value, `steps` and `patterns` generate selectors and regular
expressions for it, and `search` picks the rule that is right on every page and has the lowest `costs`.
"""
