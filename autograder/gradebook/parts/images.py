"""Remove the metadata of an image, which may name its author, their device or a path."""

import base64
import io
import struct

from PIL import Image, ImageOps

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
PNG_PIXEL_CHUNK_TYPES = {b"IHDR", b"PLTE", b"tRNS", b"gAMA", b"sRGB", b"IDAT", b"IEND"}
PNG_CHUNK_HEADER = struct.Struct(">I4s")  # The length of the chunk's data, and its type.
PNG_CHECKSUM_LENGTH = 4
JPEG_QUALITY = 90


def strip_image_metadata(data_url: str) -> str | None:
    """Return the PNG or JPEG `data_url` with only its pixels, or None if it cannot be decoded."""
    prefix, _, encoded = data_url.partition(",")
    try:
        content = base64.b64decode(encoded)
        content = _filter_png_chunks(content) if content.startswith(PNG_SIGNATURE) else _reencode_jpeg(content)
    except (ValueError, OSError, SyntaxError, Image.DecompressionBombError):  # Pillow raises each of these.
        return None
    return f"{prefix},{base64.b64encode(content).decode()}"


def _filter_png_chunks(content: bytes) -> bytes:
    """Copy the chunks that determine the pixels. This is far faster than decoding, and most figures are PNG."""
    chunks = [PNG_SIGNATURE]
    offset = len(PNG_SIGNATURE)
    while offset + PNG_CHUNK_HEADER.size <= len(content):
        data_length, chunk_type = PNG_CHUNK_HEADER.unpack_from(content, offset)
        end_offset = offset + PNG_CHUNK_HEADER.size + data_length + PNG_CHECKSUM_LENGTH
        if chunk_type in PNG_PIXEL_CHUNK_TYPES:
            chunks.append(content[offset:end_offset])
        offset = end_offset
    return b"".join(chunks)


def _reencode_jpeg(content: bytes) -> bytes:
    """Encode the pixels again. A photograph's orientation is metadata, so it is applied first."""
    with Image.open(io.BytesIO(content), formats=["JPEG"]) as image:
        pixels = ImageOps.exif_transpose(image).convert("RGB")
    pixels.info.clear()
    output = io.BytesIO()
    pixels.save(output, "JPEG", quality=JPEG_QUALITY)
    return output.getvalue()
