"""What a column's name hints at. A hint never decides alone: the values must agree."""

import re
from functools import lru_cache

from nedag.tables.limits import MAX_COLUMNS

_SUBJECT = r"(?:subject|subj|patient|pat|participant|donor|mouse|rat|animal|individual|person)"
_NUMBERED = r"(?: ?(?:id|number|num|no|nr|#|code|name))?"
_BATCH = re.compile(
    r"(?:(?:study|trial|clinical|medical|health|recruit\w+|field|assay|pcr|elisa|seq\w*|reagent) )?"
    r"(?:batch|plate|site|cent(?:er|re)|lane|operator|cage|litter|hospital|clinic|lot|gel|chip|lab"
    r"|laboratory|inst|institution|facility|practice|ward|school|village|farm|herd|cluster"
    r"|district|county|municipality|town|province|station|tank|pen|flock|colony|surgeon|physician"
    r"|provider|therapist|rater|interviewer|technician)" + _NUMBERED
)
_THING = rf"(?:{_SUBJECT}|sample|specimen|record|row|case|serial|respondent|obs|observation)"
_IDENTIFIER = re.compile(
    rf"(?:.* )?(?:id|uid|uuid|barcode|mrn|accession|identifier)|id .*|[ps]id|seqn"
    rf"|(?:.* )?{_THING} ?(?:id|number|num|no|nr|#|code|index|name)|{_THING}"
    r"|(?:.* )?(?:(?:tele|cell ?)?phone|tel|mobile|fax|zip|post(?:al)? ?code|ssn|nhs|account)"
    r"(?: ?(?:number|num|no|nr|code|#))?"
    r"|index|idx|no|nr|#|rownames?|unnamed 0"
)
_QUANTITY = re.compile(
    r"(?:.* )?(?:time\w*|t|x|y|z|days?|weeks?|months?|years?|hours?|min|minutes?|sec|seconds?|age"
    r"|dose|cycles?|wavelength|nm|temp\w*|depth|distance|position|conc\w*|step|passage|generation"
    r"|rank|count|score|size|length|doy)(?: .*)?|[a-z] ?\d*"
)
_DATE = re.compile(r"(?:.* )?(?:date|datum|fecha|dob|datetime|timestamp|birthday)(?: .*)?")
_NOTES = re.compile(r"(?:.* )?(?:comments?|notes?|remarks?|description|free text)")
_CODES = re.compile(
    r"(?:.* )?(?:group|grp|type|category|tissue"
    r"|strain|treatment|arm|cohort|plate|origin|region|race|ethnicity|species|code|id|condition"
    r"|diagnosis|country|block|stratum|strata|occupation)"
)
_ARM = re.compile(
    r"(?:.* )?(?:treatment|trt|arm|drug|diet|condition|intervention|stimulus|stimulation|dose"
    r"|period|phase|visit|time ?point|tissue)"
)
_REPLICATE = re.compile(r"(?:.* )?(?:rep|replicate|repeat|well|run|trial|reading)(?: .*)?")
_COMPUTED = re.compile(
    r"\b(?:bmi|bsa|homa|whr|nlr|ratio|index|product|total|sum|mean|average|avg|per|over|diff"
    r"|difference|delta|change|density)\b"
)


@lru_cache(maxsize=2 * MAX_COLUMNS)
def words(name: str) -> str:
    """In small letters, with blanks between: "survTime_2" is "surv time 2"."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name[:100])
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


def names_an_identifier(name: str) -> bool:
    """In capitals, NO is nitric oxide."""
    return name != "NO" and bool(_IDENTIFIER.fullmatch(words(name)))


def names_a_quantity(name: str) -> bool:
    """As "dose" and "time (h)" do."""
    has_unit = name.endswith((")", "]"))
    return name != "X" and (has_unit or bool(_QUANTITY.fullmatch(words(name))))


def names_a_date(name: str) -> bool:
    """As "visit date" does."""
    return bool(_DATE.fullmatch(words(name)))


def names_notes(name: str) -> bool:
    """As "comments" does."""
    return bool(_NOTES.fullmatch(words(name)))


def names_a_subject(name: str) -> bool:
    """As "patient id" does."""
    return bool(re.fullmatch(rf"{_SUBJECT}{_NUMBERED}|usubjid", words(name)))


def names_a_plain_id(name: str) -> bool:
    """As "ID" does, which does not say of what."""
    return words(name) in ("id", "pid", "sid", "mrn", "record id", "study id", "sample id")


def names_groups(name: str) -> bool:
    """Whether it may name subjects or batches."""
    return names_a_subject(name) or names_a_plain_id(name) or names_a_batch(name)


def names_a_condition(name: str) -> bool:
    """As "intervention" does."""
    return words(name) in ("condition", "intervention", "perturbation", "experiment")


def names_codes(name: str) -> bool:
    """As "batch" does, whose numbers stand for groups."""
    ordered = re.search(r"\b(?:age|risk|dose|income|size|weight|bmi|education)\b", words(name))
    return bool(_CODES.fullmatch(words(name))) and not ordered


def names_an_arm(name: str) -> bool:
    """As "treatment" does, whose levels one subject may pass through."""
    return bool(_ARM.fullmatch(words(name)))


def names_a_replicate(name: str) -> bool:
    """As "rep" and "well" do."""
    return bool(_REPLICATE.fullmatch(words(name)))


def names_a_computation(name: str) -> bool:
    """As "BMI", "total" and "CD4/CD8" do. A unit in brackets does not count."""
    bare = re.split(r"[(\[]", name[:100])[0]
    return "/" in bare or bool(_COMPUTED.search(words(bare)))


def names_a_batch(name: str) -> bool:
    """As "plate id" does."""
    return bool(_BATCH.fullmatch(words(name)))


def names_a_time(name: str) -> bool:
    """As "visit" and "time (h)" do."""
    time = r"time|time ?point|t|day|week|month|year|hour|minute|visit|wave|step|date|timestamp"
    return bool(re.fullmatch(rf"(?:{time})s?(?: .*)?", words(name)))
