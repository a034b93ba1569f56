"""Decodes and scales logos and signature images."""

from io import BytesIO

from PIL import Image, ImageOps

from ll144.errors import OutputError
from ll144.render.drawing.shapes import Picture

_PIXELS_PER_POINT = 6


def fit_image(content: bytes, width: float, height: float, name: str) -> Picture:
    """The image scaled to fit `width` by `height` points, upright, on white, at the origin."""
    try:
        with Image.open(BytesIO(content), formats=("PNG", "JPEG")) as opened:
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith("I"):  # 16-bit gray, which a plain conversion turns white
                image = image.point(lambda level: level / 256)
            image = image.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise OutputError(
            f"The {name} is damaged, too large, or not a PNG or JPEG image. Save it again as a PNG."
        ) from None
    scale = min(width / image.width, height / image.height)
    size = image.width * scale, image.height * scale
    image.thumbnail((width * _PIXELS_PER_POINT, height * _PIXELS_PER_POINT))
    background = Image.new("RGB", image.size, "white")
    background.paste(image, mask=image)
    return Picture(0, 0, *size, background)
