"""What we know of the software behind live sites. A new platform is one entry in PLATFORMS."""

from archiver.platforms.confluence import CONFLUENCE
from archiver.platforms.dokuwiki import DOKUWIKI
from archiver.platforms.drupal import DRUPAL
from archiver.platforms.forges import GITEA, GITLAB
from archiver.platforms.forums import DISCOURSE, PHPBB, XENFORO
from archiver.platforms.listings import DIRECTORY_LISTING
from archiver.platforms.mediawiki import MEDIAWIKI
from archiver.platforms.platform import Platform
from archiver.platforms.wordpress import WORDPRESS

__all__ = ["PLATFORMS", "WIKIS", "Platform"]

# The first that a page gives evidence of is taken. A wiki or a forum may wear its blog's theme.
PLATFORMS = (
    MEDIAWIKI,
    DOKUWIKI,
    CONFLUENCE,
    GITEA,
    GITLAB,
    DISCOURSE,
    PHPBB,
    XENFORO,
    DRUPAL,
    WORDPRESS,
    DIRECTORY_LISTING,
)
WIKIS = frozenset(platform.name for platform in PLATFORMS if platform.is_wiki)
