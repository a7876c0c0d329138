"""Photos as phones save them."""

from io import BytesIO

from pi_heif import register_heif_opener
from PIL import Image, ImageOps

from app_kit.errors import AppError, TooLargeError

_MOST_PIXELS = 110_000_000
_LONGEST_EDGE = 1_600
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF")

register_heif_opener()


def as_jpeg(picture: Image.Image) -> bytes:
    """Returns it with no metadata, so a customer's PDF never says where it was taken."""
    file = BytesIO()
    picture.thumbnail((_LONGEST_EDGE, _LONGEST_EDGE))
    picture.convert("RGB").save(file, "JPEG", quality=85)
    return file.getvalue()


def read_photo(content: bytes) -> bytes:
    too_large = TooLargeError(f"A photo has at most {_MOST_PIXELS // 10**6} million pixels.")
    try:
        with Image.open(BytesIO(content), formats=_FORMATS) as picture:
            if picture.width * picture.height > _MOST_PIXELS:
                raise too_large
            return as_jpeg(ImageOps.exif_transpose(picture))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise AppError("That is not a whole JPEG, PNG, HEIC, WebP or AVIF photo.") from error
