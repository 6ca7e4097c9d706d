"""`pcalab translations`: list what is stale, and bring the catalogues up to date with the English."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog

from pcalab import language
from pcalab.course.lessons import shipped_lessons
from pcalab.course.translation import catalogue, phrases
from pcalab.files import write_whole


def review(update: bool = False, add: str | None = None) -> None:
    """With `update`, write today's English into the catalogues and compile them. `add` is a new locale."""
    locales = known_locales()
    if add:
        try:
            locales[Locale.parse(add).language] = add
        except UnknownLocaleError as error:
            raise ValueError(f"There is no locale {add!r}. Give one such as fr_FR.") from error
    count = 0
    for code, locale in locales.items():
        current = current_catalogues(code, locale)
        if update or add:
            files = {path: catalogue.as_po(entries) for path, entries in current.items()}
            write_whole(files | compiled(code, current), overwrite=True)
        for line in stale(code, current):
            count += 1
            print(line)
    if count:
        raise ValueError(f"{count} stale. Run this with --update, mend the .po files, and do so again.")
    print("Every translation is up to date.")


def known_locales() -> dict[str, str]:
    codes = (code for code in language.available() if code != language.ENGLISH)
    return {code: str(catalogue.read(catalogue.package_catalogue(code)).locale_identifier) for code in codes}


def current_catalogues(code: str, locale: str) -> dict[Path, Catalog]:
    sources = {catalogue.package_catalogue(code): list(phrases.in_package())}
    for lesson in shipped_lessons(language.ENGLISH):
        sources[catalogue.lesson_catalogue(lesson, code)] = phrases.in_lesson(lesson)
    return {path: catalogue.updated(path, found, locale) for path, found in sources.items()}


def compiled(code: str, current: dict[Path, Catalog]) -> dict[Path, bytes]:
    path = catalogue.package_catalogue(code)
    return {path.with_suffix(".mo"): catalogue.as_mo(current[path])}


def stale(code: str, current: dict[Path, Catalog]) -> Iterator[str]:
    for path, entries in current.items():
        for entry in entries:
            if entry.id and (fault := catalogue.fault(entry)):
                yield f"{path.relative_to(language.LOCALES)}: {fault}: {shorten(str(entry.id), 70)}"
    for path, content in compiled(code, current).items():
        if not path.exists() or catalogue.in_mo(path.read_bytes()) != catalogue.in_mo(content):
            yield f"{path.relative_to(language.LOCALES)}: not compiled from today's catalogue"
