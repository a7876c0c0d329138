"""Reads the images of a chat. No address is ever fetched."""

from base64 import b64decode, b64encode
from io import BytesIO

from pi_heif import register_heif_opener
from PIL import Image, ImageOps

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.limits import MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS, MAX_IMAGES
from almanac_contracts.models import BrainRequest, Picture

register_heif_opener()

# Pillow's other readers are of little use here, and one of them runs Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF", "AVIF")
# The longest edge that the model is shown. Its time grows with the square of this.
_EDGES = {"low": 512, "auto": 1_024, "high": 2_048}
_TOO_MANY_PIXELS = f"An image may have up to {MAX_IMAGE_PIXELS:,} pixels. Scale it down."


def with_plain_images(request: BrainRequest) -> BrainRequest:
    """Returns the request with each image upright, opaque, scaled down and saved as a PNG."""
    if sum(len(message.images) for message in request.messages) > MAX_IMAGES:
        raise TooLargeError(f"A request may hold up to {MAX_IMAGES} images.")
    if any(message.images and message.role != "user" for message in request.messages):
        raise BadInputError("Only a user's message may hold an image.")
    messages = (
        m.model_copy(update={"images": (*map(_plain, m.images),)}) for m in request.messages
    )
    return request.model_copy(update={"messages": tuple(messages)})


def open_image(url: str) -> Image.Image:
    """Reads the header alone."""
    kind, _, encoded = url.partition(",")
    if not (kind.startswith("data:") and kind.endswith(";base64")):
        raise BadInputError("image_url must be a data URL in base64. No address is fetched.")
    if len(data := b64decode(encoded)) > MAX_IMAGE_BYTES:
        raise TooLargeError(f"An image may have up to {MAX_IMAGE_BYTES // 2**20} MB.")
    return Image.open(BytesIO(data), formats=_FORMATS)


def _plain(picture: Picture) -> Picture:
    try:
        image = open_image(picture.url)
        if image.width * image.height > MAX_IMAGE_PIXELS:
            raise TooLargeError(_TOO_MANY_PIXELS)
        image.thumbnail((_EDGES[picture.detail],) * 2)
        if image.mode == "I;16":
            image = image.point(lambda level: level / 256)
        image = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise TooLargeError(_TOO_MANY_PIXELS) from None
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError) as error:
        raise BadInputError(
            "An image is damaged, or is not JPEG, PNG, WebP, GIF, HEIC or AVIF."
        ) from error
    png = BytesIO()
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    on_white.convert("RGB").save(png, "PNG", compress_level=1)
    return Picture(url=f"data:image/png;base64,{b64encode(png.getvalue()).decode()}")
