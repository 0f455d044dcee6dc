"""Where a page shows images, and a part of the page as a picture."""

from archiver.converters.readers.pdf.backend import has_xobjects, pymupdf
from archiver.converters.readers.pdf.blocks import RenderedImage
from archiver.converters.readers.pdf.content.page import PlacedImage
from archiver.converters.readers.pdf.geometry import BBox

_DENSEST = 3  # pixels to a point
_LONGEST_SIDE = 2_000  # pixels
_LARGE_PNG = 100_000


def images_on(page: pymupdf.Page, has_text: bool) -> list[PlacedImage]:
    if has_text and not (has_xobjects(page) and page.get_images()):
        return []
    images = []
    for info in page.get_image_info():
        whole = pymupdf.Rect(info["bbox"]) * page.rotation_matrix
        if not (shown := whole & page.rect).is_empty:
            density = max(info["width"], info["height"]) / max(whole.width, whole.height)
            images.append(PlacedImage(shown.x0, shown.y0, shown.x1, shown.y1, density))
    return images


def render_area(page: pymupdf.Page, images: list[PlacedImage], box: BBox) -> RenderedImage:
    """That part of the page as a reader sees it, with masks, tiles and overlays in place."""
    density = max([2, *(image.density for image in box.contained(images))])
    zoom = min(density, _DENSEST, _LONGEST_SIDE / max(box.width, box.height))
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=box.corners)
    png = pixels.tobytes("png")
    if len(png) > _LARGE_PNG and 3 * len(jpeg := pixels.tobytes("jpeg", jpg_quality=85)) < len(png):
        return RenderedImage(jpeg, "jpg")
    return RenderedImage(png, "png")
