"""Sentences, tables and charts as HTML in which the reader's own words stay text."""

from html import escape

import pandas as pd
from matplotlib.figure import Figure

from pcalab.language import say
from pcalab.stage.picture import pixels, png_base64

AS_TYPED = "mathjax_ignore tex2jax_ignore"  # or Jupyter would read the text between two $ as a formula


def paragraphs(*sentences: object) -> str:
    return "".join(f'<p class="{AS_TYPED}">{escape(str(words))}</p>' for words in sentences if words)


def cautions(*sentences: object) -> str:
    return "".join(
        f'<div class="pcalab-caution" role="alert">{paragraphs(words)}</div>' for words in sentences
    )


def heading(words: str, level: int = 2) -> str:
    return f'<h{level} class="{AS_TYPED}">{escape(words)}</h{level}>'


def folded(title: str, content: str) -> str:
    return f'<details><summary class="{AS_TYPED}">{escape(title)}</summary>{content}</details>'


def picture(figure: Figure) -> str:
    source, width = png_base64(pixels(figure), compression=1), round(100 * figure.get_figwidth())
    return (
        f'<img src="data:image/png;base64,{source}" width="{width}" alt="{escape(str(figure.get_label()))}">'
    )


def grid(frame: pd.DataFrame, most: int = 1000, *, index: bool = True, numbers: str = "{:z.10g}") -> str:
    table = frame.head(most).to_html(
        index=index, border=0, na_rep="", float_format=numbers.format, sparsify=False
    )
    more = say("These are the first {most:,} of {all:,} rows.", most=most, all=len(frame))
    return f'<div class="pcalab-scroll {AS_TYPED}" tabindex="0">{table}</div>' + paragraphs(
        more * (len(frame) > most)
    )
