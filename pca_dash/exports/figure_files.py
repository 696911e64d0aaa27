"""A figure that the browser has drawn, as a file of its true size."""

import base64
import binascii
import struct
import zlib
from xml.etree import ElementTree

from pca_dash.errors import InputError
from pca_dash.figures.paper import POINTS_A_MM, Paper

MM_AN_INCH, MOST_PIXELS = 25.4, 50e6
SVG, XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
ELEMENTS = {
    f"{{{SVG}}}{name}"
    for name in "svg g defs clipPath rect path line circle text tspan image linearGradient stop".split()
}
PNG_HEAD = 33  # bytes: the signature and the chunk that must come first
NO_FIGURE = "The page sent something that is no figure. Reload the page."
ElementTree.register_namespace("", SVG)
ElementTree.register_namespace("xlink", XLINK)


def png_scale(paper: Paper) -> float:
    """Pixels of the file to one of the figure."""
    width, height = (side / MM_AN_INCH * paper.dpi for side in (paper.width, paper.height))
    if width * height > MOST_PIXELS:
        raise InputError(f"That would be {width:,.0f} x {height:,.0f} pixels. Choose fewer dpi, or SVG or PDF.")
    return width / paper.size.width


def as_png(drawn: bytes, paper: Paper) -> bytes:
    """From base64, with the resolution written in."""
    try:
        png = base64.b64decode(drawn)
    except binascii.Error:
        raise InputError(NO_FIGURE) from None
    chunk = b"pHYs" + struct.pack(">IIB", *[round(paper.dpi / MM_AN_INCH * 1000)] * 2, 1)
    return png[:PNG_HEAD] + struct.pack(">I", 9) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[PNG_HEAD:]


def as_svg(drawn: bytes, paper: Paper) -> bytes:
    return _sized(drawn, f"{paper.width:g}mm", f"{paper.height:g}mm").encode()


def as_pdf(drawn: bytes, paper: Paper) -> bytes:
    import vl_convert

    return vl_convert.svg_to_pdf(_sized(drawn, *(f"{side * POINTS_A_MM:.3f}" for side in (paper.width, paper.height))))


def _sized(drawn: bytes, width: str, height: str) -> str:
    """Only what Plotly draws is let through, since the converter would follow a link to any file or host."""
    try:
        text = drawn.decode()
        root = None if "<!" in text else ElementTree.fromstring(text)
    except UnicodeDecodeError, ElementTree.ParseError:
        root = None
    if root is None or root.tag != f"{{{SVG}}}svg":
        raise InputError(NO_FIGURE)
    for element in root.iter():
        links = [value for name, value in element.items() if name.endswith("href")]
        if element.tag not in ELEMENTS or not all(link.startswith("data:image/png;base64,iVBOR") for link in links):
            raise InputError(NO_FIGURE)
    root.attrib |= {"width": width, "height": height, "preserveAspectRatio": "none"}
    return ElementTree.tostring(root, "unicode")


FORMATS = {"svg": (as_svg, "image/svg+xml"), "pdf": (as_pdf, "application/pdf"), "png": (as_png, "image/png")}
