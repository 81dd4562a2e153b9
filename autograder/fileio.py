"""Write files atomically, create zip archives, and decode text files."""

import codecs
import io
import os
import re
import secrets
import time
import zipfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

# In CP949: two common Hangul syllables in a row, or one of …‘’“”. No Western word is encoded with these bytes.
_CERTAINLY_KOREAN = re.compile(rb"(?:[\xb0-\xc8][\xa1-\xfe]){2}|\xa1[\xa6\xae-\xb1]")
# Either of these could be Korean or Western: one common syllable or symbol, and a word without a Latin letter.
_COMMON_KOREAN_CHARACTER = re.compile(rb"[\xa1-\xc8][\xa1-\xfe]")
_NON_LATIN_WORD = re.compile(r"(?<![A-Za-z\x80-\uffff])[\x80-\uffff]+(?![A-Za-z\x80-\uffff])")


def write_atomically(path: Path, data: bytes | str, *, durable: bool = True, mode: int = 0o666) -> None:
    """Replace `path` with `data`, so that a kill or a full disk leaves the old file or the new. Text is UTF-8.

    Unless `durable`, the file is not synced to disk, so a power cut may leave neither. The file has the
    permissions `mode`, less the umask, from its creation on.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with open(temporary_path, "xb", opener=partial(os.open, mode=mode)) as stream:
            stream.write(data.encode("utf-8", "replace") if isinstance(data, str) else data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def create_zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Return a zip archive of the (name, content) pairs in `files`. A file with a shebang line is executable."""
    archive = io.BytesIO()
    timestamp = time.localtime()[:6]
    with zipfile.ZipFile(archive, "w") as writer:
        for name, content in files:
            member = zipfile.ZipInfo(name, timestamp)
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            writer.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return archive.getvalue()


def decode_text(data: bytes, western: str = "cp1252") -> str | None:
    """Decode `data` as UTF-8, UTF-16, CP949 or the code page `western`. Return None if the encoding is ambiguous.

    The rule is stated here because detection libraries misread short lists of names, whatever their confidence.
    """
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _try_decoding(data, "utf-16")
    utf8_text = _try_decoding(data, "utf-8-sig")
    if utf8_text is not None or data.startswith(codecs.BOM_UTF8):
        return utf8_text
    korean_text = _try_decoding(data, "cp949")
    if _CERTAINLY_KOREAN.search(data):
        return korean_text
    if korean_text and (_COMMON_KOREAN_CHARACTER.search(data) or _NON_LATIN_WORD.search(korean_text)):
        return None
    return _try_decoding(data, western)


def _try_decoding(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None
