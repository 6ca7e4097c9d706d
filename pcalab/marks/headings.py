"""What a heading says about its column, in English, Chinese, and the commonest words of a few more."""

import re
import unicodedata
from collections.abc import Hashable
from functools import lru_cache

# "maths /150", "maths (out of 150)", "数学(满分150)", "数学(150分)"; not the year in "2025/26".
FULL_MARKS = re.compile(
    r"(?:(?<![\d/])/|\bout of|\bmax\.?|\bsur|满分)\s*:?\s*(\d{1,4})(?![\d/])"
    r"|\((\d{1,4})\s*(?:分|marks|points|pts)\)"
)
SUBJECTS = re.compile(
    r"\b(math\w*|english|anglais|physi\w+|chemi\w+|biolog\w+|science|histo\w+|geogra\w+|french|francais|german"
    r"|deutsch|spanish|chinese|latin|art|music|sport|pe|drama|computing|reading|writing|oral|quiz|test|exam"
    r"|homework)\b|语文|数学|英语|外语|物理|化学|生物|政治|历史|地理|体育|音乐|美术|科学|理综|文综"
)
# Words that change nothing: "Student ID" is "id", and "Overall total score" is "total".
FILLERS = re.compile(
    r"\b(students?|pupil|candidate|marks?|scores?|points|raw|grand|weighted|final|overall|current|old|new"
    r"|previous|of|in|the|de|generale?)\b|原始分?|学生|考生|加权|成绩|分数|得分"
)
# A whole heading must match, so that "number theory", "class test" and "total phenols" stay measurements.
ROLES = {
    "an id": r"(\w+ )*(id|uid|no|nr|number|code)|#|n°|roll|index|rownames|serial|seat|phone|matricule|numero"
    r"|nummer|studentid|unnamed|\w*[号號]码?|\w*番号|\w*电话|номер",
    "a name": r"(first |last |full |family |given |sur)?name|nom|prenom|vorname|nombre|姓名|氏名|фио",
    "a group": r"(class|form|section|group|set|stream|room|year|grade|term|school|house)"
    r"( no| number| id| level)?|sex|gender"
    r"|classe|klasse|clase|grupo|\w*班[级級别号]?|年级|考场号?|性别|学校|组别?|класс",
    "an age or a date": r"age|date|dob|date birth|birth ?(date|year)|年龄|\w*日期",
    "attendance": r"attendance( rate)?|(days )?(absent|present)|absences|lates|fehltage|出勤率?|缺勤",
    "a target or a label": r"(\w+ )?(target|predicted)( grade)?|label",
    "a total": r"total|sum|aggregate|somme|summe|gesamt|总分?|總分|[总合]计|合計|итого|сумма",
    "an average": r"average|avg|mean|gpa|percent(age)?|%|moyenne|durchschnitt|promedio|平均[分值]?|均分|绩点"
    r"|.*\b(class|year|school) (average|avg|mean)|.*[班级]平?均分?",
    "a rank": r".*\b(rank|ranking|percentile|rang)\b.*|(class |year )?(position|pos|place)|platz"
    r"|.*(排名|名次|[班校级][次排名]|順位).*|место",
}


def full_marks(heading: Hashable) -> float | None:
    found = FULL_MARKS.search(unicodedata.normalize("NFKC", str(heading)).casefold())
    return (float(found[1] or found[2]) or None) if found else None


@lru_cache(maxsize=4096)
def plain(heading: Hashable) -> str:
    """The words alone, in lower case and without accents: "Élève_ID /20" becomes "eleve id"."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKD", str(heading))).casefold()
    text = "".join(letter for letter in FULL_MARKS.sub(" ", text) if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W\d_]+°?|[#%]", text))


def names_a_subject(heading: Hashable) -> bool:
    return bool(SUBJECTS.search(plain(heading)))


def role(heading: Hashable) -> str | None:
    """One of ROLES, or None for a heading that may be a measurement's."""
    heading = re.sub(r" \(column \d+\)$", "", str(heading))  # how read_table tells equal headings apart
    words = plain(heading)
    if words in ("student", "pupil", "candidate", "eleve", "学生"):
        return "an id"
    core = " ".join(FILLERS.sub(" ", words).split())
    if words in ("overall", "overall mark", "overall score"):
        return "a total"
    # "Grade 1", "Term 2" and "No. 3" are one of a series of marks; "Grade" alone may be a year group.
    numbered = re.search(r"\d", FULL_MARKS.sub("", str(heading).casefold())) and words != "unnamed"
    for name in reversed(ROLES):
        if re.fullmatch(ROLES[name], core.removesuffix(" %")):
            return None if numbered and name in ("an id", "a group") else name
    return None
