"""An idea's verdict as a picture to share: a page torn from the Almanac."""

from almanac_frontend.torn_page.layout import draw

__all__ = ["draw"]
