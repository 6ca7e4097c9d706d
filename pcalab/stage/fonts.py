"""Characters that matplotlib's own font lacks, such as Chinese: drawn with the fonts that pcalab ships."""

import io
from base64 import b64encode
from dataclasses import replace

from matplotlib import font_manager, rcParams

from pcalab.language import fonts


def add_fallback_fonts() -> None:
    """They come last, so no other character changes."""
    for path in fonts():
        entry = font_manager.ttfFontProperty(font_manager.get_font(path))
        font_manager.fontManager.ttflist += [entry, replace(entry, weight=700)]  # or bold type logs a warning
        family = entry.name
        if family not in rcParams["font.family"]:
            rcParams["font.family"] = [*rcParams["font.family"], family]


def web_fonts(text: str) -> list[str]:
    """For a browser: each shipped font that `text` needs, cut down to its characters, in base64."""
    cut = []
    for path in fonts():
        has_glyph = font_manager.get_font(path).get_char_index
        if needed := [code for code in map(ord, set(text)) if has_glyph(code)]:
            from fontTools import subset, ttLib  # slow to import, and English needs neither

            font, subsetter, file = ttLib.TTFont(path, lazy=True), subset.Subsetter(), io.BytesIO()
            subsetter.populate(unicodes=needed)
            subsetter.subset(font)
            font.save(file)
            cut.append(b64encode(file.getvalue()).decode("ascii"))
    return cut
