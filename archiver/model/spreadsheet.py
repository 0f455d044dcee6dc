"""CSV cells that a spreadsheet shows and does not run."""

_STARTS_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def text_cell(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula."""
    is_risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(_STARTS_A_FORMULA)
    return f"'{text}" if is_risky else text
