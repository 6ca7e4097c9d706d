"""The form's controls as HTML. Each carries the request that form.js sends when it is used.

Values travel as Python literals, so that they come back as they went.
"""

import json
from collections.abc import Iterable
from html import escape
from typing import Any

from pcalab.tables import WayOn


def tag(element: str, content: str | Iterable[str] = "", /, **attributes: object) -> str:
    """`content` is HTML. An attribute that is False or None is left out."""
    given = {name.strip("_").replace("_", "-"): value for name, value in attributes.items()}
    pairs = (f' {name}="{escape(str(value))}"' for name, value in given.items() if value not in (False, None))
    end = "" if element == "input" else f"{''.join(content)}</{element}>"
    return f"<{element}{''.join(pairs)}>{end}"


def request(action: str, **details: object) -> str:
    return json.dumps({"action": action, **details})


def row(*controls: str) -> str:
    return tag("div", controls, class_="pcalab-row")


def button(words: str, action: str, /, **details: object) -> str:
    return tag("button", escape(words), type="button", data_request=request(action, **details))


def way_on(way: WayOn) -> str:
    return button(way.words, "take", keyword=way.keyword, literal=repr(way.value), words=way.words)


def select(words: str, keyword: str, options: Iterable[tuple[Any, object]], chosen: Any) -> str:
    """`options` are pairs of a value and its words."""
    choices = (
        tag("option", escape(str(shown)), value=repr(value), selected=value == chosen)
        for value, shown in options
    )
    control = tag("select", choices, aria_label=words, data_request=request("choose", keyword=keyword))
    return tag("label", [escape(words), control])


def field(words: str, sends: str, value: object = None, kind: str = "text", **attributes: object) -> str:
    shown = None if value is None else str(value)
    return tag(
        "label", [escape(words), tag("input", type=kind, value=shown, data_request=sends, **attributes)]
    )


def count(words: str, keyword: str, value: int | None, placeholder: str = "") -> str:
    return field(words, request("count", keyword=keyword), value, "number", min="1", placeholder=placeholder)


def checkbox(label: str, sends: str, checked: bool, disabled: bool = False) -> str:
    """`label` is HTML."""
    box = tag("input", type="checkbox", checked=checked, disabled=disabled, data_request=sends)
    return tag("label", [box, tag("span", label)])
