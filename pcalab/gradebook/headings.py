"""What a gradebook's headings and labels say, in English, Chinese, and the commonest words of a few more."""

import re
import unicodedata
from collections.abc import Hashable

from pcalab.tables import words

# "maths /150", "maths (out of 150)", "数学(满分150)", "数学(150分)"; not the year in "2025/26".
FULL_MARKS = re.compile(
    r"(?:(?<![\d/])/|\bout of|\bmax\.?|\bsur|满分)\s*:?\s*(\d{1,4})(?![\d/])"
    r"|\((\d{1,4})\s*(?:分|marks|points|pts)\)"
)
SUBJECTS = re.compile(
    r"\b(math\w*|matem\w+|english|anglais|englisch|physi(cs|k|que)|chemi(stry|e)|biolog(y|ie)|sciences?"
    r"|histo(ry|ire)|geogra(phy|phie)|french|francais|german|deutsch|spanish|chinese|latin|art|music|sport"
    r"|drama|computing|writing|quiz(zes)?|exams?|homework|assignments?|midterm)\b"
    r"|语文|数学|英语|外语|物理|化学|生物|政治|历史|地理|体育|音乐|美术|科学|理综|文综"
)
STUDENT = re.compile(r"\b(student|pupil|candidate|eleve|schuler)s?\b|学生|考生|[学考]号")
COURSE = ("course", "subject", "科目", "课程")
# Words that change nothing: "Student ID" is "id", and "Overall total score" is "total".
FILLERS = re.compile(
    r"\b(students?|pupil|candidate|marks?|scores?|points|raw|grand|weighted|final|overall|current|old|new"
    r"|previous|course|real|of|in|the|de|generale?)\b|原始分?|学生|考生|加权|成绩|分数|得分"
)
# A whole heading must match, so that "Number theory" and "Class test" stay subjects.
ROLES = {
    "rank": r".*\b(rank|ranking|percentile|rang)\b.*|(class |year )?(position|pos|place)|platz"
    r"|.*(排名|名次|[班校级][次排名]|順位).*|место",
    "average": r"average|avg|mean|gpa|percent(age)?|%|moyenne|durchschnitt|promedio|平均[分值]?|均分|绩点"
    r"|.*\b(class|year|school) (average|avg|mean)|.*[班级]平?均分?",
    "total": r"total|sum|aggregate|somme|summe|gesamt|总分?|總分|[总合]计|合計|итого|сумма",
    "group": r"(class|form|section|group|set|stream|room|year|grade|term|school|house)"
    r"( no| number| id| level)?|sex|gender|classe|klasse|clase|grupo"
    r"|\w*班[级級别号]?|年级|考场号?|性别|学校|组别?|класс",
    "other": r"age|date|dob|date birth|birth ?(date|year)|年龄|\w*日期"
    r"|(\w+ )?(target|predicted)( grade)?|label"
    r"|attendance( rate)?|(days )?(absent|present)|absences|lates|fehltage|出勤率?|缺勤",
    "id": rf"{words.ID.pattern}|{words.PERHAPS_ID.pattern}|roll|serial|seat|phone|matricule|studentid"
    r"|\w*(号码|电话)",
}
SUMMARY = re.compile(
    r"(.* )?(averages?|avg|totals?|median|moyenne|durchschnitt|mittelwert)( .*)?|class (mean|sum|count)"
    r"|(max|min)imum \w+|out of|weights?|weightings?|coeff?(icients?)?|points possible|targets?|passed|failed"
    r"|(max|full|highest|lowest|top|pass) (marks?|scores?|points|rate)"
    r"|(.*[班级校科目总体] ?)?平均|总分"
    r"|.*(平均[分值成]|均分|[合总小]计|最[高低]分|满分|标准差|及格率|优秀率|人数|权重).*"
)


def _folded(heading: Hashable) -> str:
    return unicodedata.normalize("NFKC", str(heading)).casefold()


def full_marks(heading: Hashable) -> float | None:
    found = FULL_MARKS.search(_folded(heading))
    return (float(found[1] or found[2]) or None) if found else None


def names_a_subject(heading: Hashable) -> bool:
    return bool(SUBJECTS.search(words.plain(heading)) or full_marks(heading))


def role(heading: Hashable) -> str | None:
    """One of ROLES, or None for a heading that may be a subject's."""
    heading = re.sub(f"(?i){FULL_MARKS.pattern}", " ", unicodedata.normalize("NFKC", str(heading)))
    said = words.plain(heading)
    if STUDENT.fullmatch(said):
        return "id"
    if said in ("overall", "overall mark", "overall score"):
        return "total"
    core = " ".join(FILLERS.sub(" ", said).split()).removesuffix(" %")
    found = next((name for name, pattern in ROLES.items() if re.fullmatch(pattern, core)), None)
    # "Grade 1", "Term 2" and "No. 3" are one of a series of marks; "Grade" alone may be a year group.
    numbered = words.has_digit(heading.partition(" (column ")[0])
    return None if found in ("id", "group") and (numbered or core in COURSE) else found
