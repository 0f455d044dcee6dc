"""Where a page shows images, and a part of the page as a picture."""

from archiver.converters.readers.pdf.blocks import Picture
from archiver.converters.readers.pdf.content.sheet import Image
from archiver.converters.readers.pdf.engine import mupdf, pymupdf
from archiver.converters.readers.pdf.geometry import Box

_DENSEST = 3  # pixels to a point
_LONGEST_SIDE = 2_000  # pixels
_LARGE_PNG = 100_000


def images_on(page: pymupdf.Page, has_text: bool) -> list[Image]:
    if has_text and not _lists_images(page):
        return []
    images = []
    for info in page.get_image_info():
        whole = pymupdf.Rect(info["bbox"]) * page.rotation_matrix
        if not (shown := whole & page.rect).is_empty:
            density = max(info["width"], info["height"]) / max(whole.width, whole.height)
            images.append(Image(shown.x0, shown.y0, shown.x1, shown.y1, density))
    return images


def _lists_images(page: pymupdf.Page) -> bool:
    """Most pages list no objects at all, which is much quicker to see."""
    resources = mupdf.pdf_page_resources(mupdf.pdf_page_from_fz_page(page.this))
    return bool(mupdf.pdf_dict_gets(resources, "XObject").m_internal and page.get_images())


def picture_of(page: pymupdf.Page, images: list[Image], box: Box) -> Picture:
    """That part of the page as a reader sees it, with masks, tiles and overlays in place."""
    density = max([2, *(image.density for image in box.held(images))])
    zoom = min(density, _DENSEST, _LONGEST_SIDE / max(box.width, box.height))
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=box.corners)
    png = pixels.tobytes("png")
    if len(png) > _LARGE_PNG and 3 * len(jpeg := pixels.tobytes("jpeg", jpg_quality=85)) < len(png):
        return Picture(jpeg, "jpg")
    return Picture(png, "png")
