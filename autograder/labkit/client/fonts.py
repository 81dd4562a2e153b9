"""Configure a Korean font for figures. Matplotlib's default font has no Hangul."""

import contextlib
import subprocess

DEFAULT_FONT_NAME = "DejaVu Sans"
KOREAN_FONT_NAMES = (
    "Malgun Gothic",
    "Apple SD Gothic Neo",
    "AppleGothic",
    "NanumGothic",
    "Noto Sans CJK KR",
    "Noto Sans CJK JP",
)
KOREAN_FONT_FILE_PARTS = ("nanumgothic", "notosanscjk")  # Substrings of the lower-cased paths of font files.


def use_korean_font(*, is_colab: bool) -> bool:
    """Add a Korean font to matplotlib's font family, and return False if the machine has none."""
    from matplotlib import rcParams

    font_name = register_korean_font(is_colab=is_colab)
    # Each glyph comes from the first font that has it.
    rcParams["font.family"] = [DEFAULT_FONT_NAME, font_name] if font_name else [DEFAULT_FONT_NAME]
    return font_name is not None


def register_korean_font(*, is_colab: bool) -> str | None:
    """Make a Korean font known to matplotlib, and return its name, or None if the machine has none.

    A font is installed only on Colab, whose machine is disposable.
    """
    from matplotlib import font_manager

    def find_registered_fonts() -> list[str]:
        return [name for name in KOREAN_FONT_NAMES if name in font_manager.fontManager.get_font_names()]

    if not find_registered_fonts():
        if is_colab:
            with contextlib.suppress(OSError):
                subprocess.run(["apt-get", "install", "--yes", "fonts-nanum"], capture_output=True)
        for path in font_manager.findSystemFonts():  # Matplotlib's font cache may be older than the font.
            if any(part in path.lower() for part in KOREAN_FONT_FILE_PARTS):
                font_manager.fontManager.addfont(path)
    return next(iter(find_registered_fonts()), None)
