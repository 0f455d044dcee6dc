"""Fields learned from a few pages and the values expected of each.

`sample` finds where a page shows a value, `steps` and `patterns` offer ways to describe such a place,
and `search` picks the cheapest description that is right on every page, by the prices in `costs`.
"""
