"""Words that a reader sees, in their language. Each folder in `locales/` holds one language's catalogues."""

from collections.abc import Iterator
from contextlib import contextmanager
from gettext import NullTranslations, translation
from pathlib import Path

LOCALES = Path(__file__).with_name("locales")
ENGLISH = "en"

_code, _catalogue = ENGLISH, NullTranslations()


def available() -> list[str]:
    return [ENGLISH, *sorted(path.parent.name for path in LOCALES.glob("*/LC_MESSAGES"))]


def use(code: str) -> None:
    """Speak this language from now on. Words that its catalogue lacks stay English."""
    global _code, _catalogue
    if code not in available():
        raise ValueError(f"There is no language {code!r}. Choose one of: {', '.join(available())}.")
    _code, _catalogue = code, translation("pcalab", LOCALES, [code], fallback=True)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    before = _code
    use(code)
    try:
        yield
    finally:
        use(before)


def current() -> str:
    return _code


def locale() -> str:
    """The language with its country, as its catalogue gives it: "zh_CN" for "zh"."""
    return _catalogue.info().get("language", _code)


def fonts() -> list[Path]:
    """The fonts that the languages bring, for characters that a reader's system may lack."""
    return sorted(LOCALES.glob("*/*.[ot]tf"))


def say(text: str, /, **values: object) -> str:
    """`text` in the reader's language, with `values` put in its {braces}."""
    text = text and _catalogue.gettext(text)  # gettext answers "" with the catalogue's header
    return text.format(**values) if values else text


def say_count(one: str, many: str, n: int, /, **values: object) -> str:
    """As `say`, for words that depend on the count {n}."""
    return _catalogue.ngettext(one, many, n).format(n=n, **values)
