"""A site's template: the frame (menus, header, footer) that repeats around content that differs.

`learning` makes a `SiteTemplate` from sample pages, and `matching` finds its parts in one page.
"""
