"""An idea's verdict as a picture to share: a page torn from the Almanac."""

from almanac_frontend.torn_page.layout import IDEA_ROOM, IDEA_TOP, MAX_IDEA_ROOM, draw

__all__ = ["IDEA_ROOM", "IDEA_TOP", "MAX_IDEA_ROOM", "draw"]
