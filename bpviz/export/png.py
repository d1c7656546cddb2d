"""A drawing as a PNG, for Word and Excel."""

import io
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont, ImageOps

from bpviz.export.blocks import plain_text
from bpviz.export.drawing import INK, Drawing, Point

LABEL_SIZE, PIXELS_A_POINT = 10, 4


def png(drawing: Drawing) -> io.BytesIO:
    def scaled(point: Point) -> tuple[int, int]:
        return round(point[0] * PIXELS_A_POINT), round(point[1] * PIXELS_A_POINT)

    image = Image.new("RGB", scaled((drawing.width, drawing.height)), "white")
    pen = ImageDraw.Draw(image)
    for middle, radius, colour in drawing.rings:
        pen.circle(scaled(middle), radius * PIXELS_A_POINT, None, colour, 3)
    for points, colour, width in drawing.strokes:
        pen.line(list(map(scaled, points)), colour, round(width * PIXELS_A_POINT), "curve")
    for at, content, align, upright in drawing.labels:
        (x, y), text = scaled(at), plain_text(content)
        if upright:
            strip = Image.new("L", (2 * y, 2 * x), "white")
            ImageDraw.Draw(strip).text((y, x), text, "black", _font(), f"{align}m")
            image.paste(INK, (0, 0), ImageOps.invert(strip.rotate(90, expand=True)))
        else:
            pen.text((x, y), text, INK, _font(), f"{align}m")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3, dpi=(72 * PIXELS_A_POINT,) * 2)
    return file


@cache
def _font() -> ImageFont.FreeTypeFont:
    font = files("bpviz.player").joinpath("assets", "math.woff2").read_bytes()
    return ImageFont.truetype(io.BytesIO(font), LABEL_SIZE * PIXELS_A_POINT)
