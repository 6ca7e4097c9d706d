"""The few words that mean the same in any table: for an id, a name, and a statistic."""

import re
import unicodedata
from collections.abc import Hashable

ID = re.compile(r"(\w+ )*(id|uid)|#|n°|unnamed|rownames|\w*([编編序][号號]|番号)")
# Also the headings of measurements, as in "leaf number" and "NO", so the values must agree.
PERHAPS_ID = re.compile(
    r"(\w+ )*(no|nr|number|code)|index|numero|nummer|номер|sample|subject|patient|\w*[号號]"
)
NAME = re.compile(r"(\w+ )?(name|surname)|nom|prenom|vorname|nombre|姓名|氏名|名称|фио")
STATISTIC = re.compile(
    r"averages?|avg|mean|median|(?:grand |sub ?)?totals?|sum|count|maximum|minimum|highest|lowest"
    r"|sd|std|st(?:d|andard)? ?dev\w*|moyenne|durchschnitt|mittelwert|summe|平均[值数]?|[合总小]计|标准差"
)


def plain(heading: Hashable) -> str:
    """The words alone, in lower case and without accents: "Élève_ID (2)" becomes "eleve id"."""
    text = re.sub(r" \(column \d+\)$", "", str(heading))  # how equal headings are told apart
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKD", text)).casefold()
    return " ".join(re.findall(r"[^\W\d_]+°?|[#%]", re.sub("[\u0300-\u036f]", "", text)))


def heads_ids(heading: str) -> bool:
    """ID1 is a gene, but "Unnamed: 0" is what pandas calls its index."""
    return bool(ID.fullmatch(plain(heading))) and not re.search(r"(?i)id\d$", heading)


def heads_labels(heading: Hashable) -> bool:
    words = plain(heading)
    return any(pattern.fullmatch(words) for pattern in (ID, PERHAPS_ID, NAME)) and not has_digit(heading)


def has_digit(text: Hashable) -> bool:
    return re.search(r"\d", str(text)) is not None
