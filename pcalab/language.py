"""Words that a reader sees, marked so that a catalogue can translate them."""

from gettext import NullTranslations

_catalogue = NullTranslations()


def say(text: str, /, **values: object) -> str:
    """`text` in the reader's language, with `values` put in its {braces}."""
    text = _catalogue.gettext(text)
    return text.format(**values) if values else text


def say_count(one: str, many: str, n: int, /, **values: object) -> str:
    """As `say`, for words that depend on the count {n}."""
    return _catalogue.ngettext(one, many, n).format(n=n, **values)
