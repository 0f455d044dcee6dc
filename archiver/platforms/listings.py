"""The directory listings of Apache, nginx and servers that imitate them."""

from archiver.platforms.platform import Platform

DIRECTORY_LISTING = Platform(
    "directory listing",
    evidence="table#indexlist, th > a[href*=?C=N], pre > a[href*=?C=N]",
    title_prefixes=("Index of /", "Directory listing for /"),
    content=("body",),
    chrome="address, body > hr, img[alt*=[], img[src*=/icons/]",
    tools=r"\?[CNMSD]=[A-Z]",  # the same list in another order
    articles=r"^[^?]*$",
)
