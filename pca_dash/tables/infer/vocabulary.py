"""What names say of a row or a column. They never decide alone: they tip the balance when the values agree."""

import re
import unicodedata

MOST_SAMPLE_NUMBER = 100  # that a run of samples starts from


def words(name: str) -> str:
    """'PatientID' and 'patient_id' both become 'patient id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("#", " no ").replace("°", "o"))
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    return " ".join(re.findall(r"[^\W_]+", plain.lower()))


def plain(text: str) -> str:
    """For comparing what people have typed."""
    return " ".join(text.casefold().split())


def position(name: str) -> float | None:
    """The wavelength or year that a column is named after."""
    found = _POSITION.fullmatch(name)
    return float((found[1] or found[2]).replace(",", ".")) if found else None


def numbered_run(names: list[str]) -> dict[str, float]:
    """The most names that differ only in a number, with those numbers."""
    shapes: dict[tuple[str, str], dict[str, float]] = {}
    for name in names:
        if found := _NUMBERED.fullmatch(name):
            shapes.setdefault((found[1], found[3]), {})[name] = float(found[2].replace(",", "."))
    return max(shapes.values(), key=len, default={})


def is_a_run(names: list[str]) -> bool:
    """Whether columns are named by wavelengths or years, in order. Samples are numbered from 1 or so."""
    positions = [found for name in names if (found := position(name)) is not None]
    return (
        len(positions) == len(names)
        and positions in (sorted(positions), sorted(positions)[::-1])
        and min(positions) > MOST_SAMPLE_NUMBER
    )


_NUMBERED = re.compile(r"(\D*)(\d+(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?)(.*?)(?: \(\d+\))?")  # the last numbers a repeat
_POSITION = re.compile(
    r"(\d+(?:[.,]\d+)?) ?(?:nm|cm-1|\[YR\d+\])?"
    r"|(?:[XYyWw](?=[_. ]?\d{3})|YR|nm|[Ww][Ll]|NIR)[_. ]?(\d{1,5}(?:\.\d+)?)"
)
_UNITS_OF_STUDY = (
    "sample|subject|patient|participant|respondent|customer|client|student|employee|user|case|record"
    "|row|obs|observation|specimen|individual|serial|item|plot|station|run|trial|session|probe|muestra"
)
TOTAL = "totals?|totale|totaal|sum|summe|suma|gesamt|insgesamt|итого|всего|合计|合計"
_MEAN = "mean|average|avg|moyenne|mittelwert|promedio|media"

# Matched against words(name).
UNIT_OF_STUDY = re.compile(rf"^({_UNITS_OF_STUDY})$")
IDENTIFIER = re.compile(
    rf"\b(id|ids|uid|identifier|code|codigo|zip|zipcode|postcode|fips)\b"
    rf"|^({_UNITS_OF_STUDY}|sl|sr|s) ?(id|no|nr|num|number|index)$|^(idx|rownames|unnamed 0)$"
)
GROUP = re.compile(
    r"\b(class|classe|klasse|clase|group|groupe|gruppe|grupo|grp|type|category|cluster|label|target|species"
    r"|cultivar|variety|sex|gender|treatment|condition|batch|block|site|region|season|outcome|diagnosis|status"
    r"|cohort|replicate|rep|origin|genotype|phenotype|strain|segment|zone)( \d+| id| code| no)?$"
)
RANK = re.compile(r"\b(rank|ranking|rang|classement|platz|puesto)\b")
CALENDAR = re.compile(r"^(year|yr|annee|jahr|ano|anno|quarter|month|weekday|day ?of ?week)$")
QUANTITY = re.compile(
    r"\b(count|counts|score|rating|amount|quantity|qty|size|age|per|of|\w*rooms|children|years|days|hours)\b"
    r"|^(n|nb|num|number) \w"
)
DATE = re.compile(r"\b(date|datum|fecha|data|dt|day|timestamp|datetime|time)\b")
TIME = re.compile(r"^(t|time|zeit|uhrzeit|heure|hora|day|week|period|seconds|minutes|hours?)( (s|sec|ms|min|h|d))?$")
LATITUDE = re.compile(r"\b(latitude?|breitengrad)\b|^(\w+ )?lati?( \w\w?\w?)?$")
LONGITUDE = re.compile(r"\b(longitude?|langengrad)\b|^(\w+ )?(long?|lng)( \w\w?\w?)?$")
SUM = re.compile(rf"\b({TOTAL}|{_MEAN})\b")
NAMES_ROWS = re.compile(
    rf"\b({_UNITS_OF_STUDY}|name|id|nr|number|label|country|region|state|city|gene|species|year|date|wavelength)\b"
)
FEATURE = re.compile(
    r"^(gene|probe|feature|metabolite|compound|protein|peptide|transcript|otu|asv|taxon|variable|wavelength"
    r"|wavenumber|peak|spot|analyte|parameter|indicator|ensembl)s? ?(ids?|name|symbol|nm)?$|^id ref$"
)

# Matched against a cell.
PLAIN_SUMMARY = re.compile(rf"(?i)^\W*((grand|sub)[ -]?)?({TOTAL}|{_MEAN}|median)( g[eé]n[eé]ral)?\W*$")
SUMMARY = re.compile(
    rf"(?i)\b(sub)?({TOTAL}|{_MEAN})\b"  # "North total", but also "Total phenols"
    r"|^\W*(median|m(in|ax)(imum)?|n|count|s\.?[de]\.?|sem|cv|rsd|range|var(iance)?"
    r"|std?\W*(dev\w*|err\w*)?|standard \w+)\W*$"
)
LIMITS = r"(?i)^\W*(lo[dq]|mdl|(lower |upper )?detection limits?|limits? of (detection|quantification))\W*$"
UNIT_TITLE = re.compile(r"\W*(units?|unités?|einheit(en)?|unidad(es)?)\W*$", re.IGNORECASE)
UNIT = re.compile(
    r"[/%°µμ²³$€£]|^[(\[].*[)\]]$|^(-+|[kcmn]?m|[kmn]?g|[mk]?[lL]|m?s|min|h|years?|days?|pp[mb]|[khM]?Pa|k?Hz"
    r"|k?[WJV]|m?M|K|USD|EUR|kcal|lbs?|in|ft|count|string|float|int|integer|double|numeric|continuous|discrete)$"
)

# The steps of the usual English scales, from the lowest. Other answers are put in order by their correlations.
_MUCH, _LITTLE = "(strongly|very|completely|totally|extremely|highly)", "(somewhat|slightly|mildly|tend to|a little)"
_YES, _NO = "(agree|satisfied|likely|important)", "(disagree|(dis|un)satisfied|unlikely|unimportant)"
SCALES = [
    [
        *(f"{_MUCH} {_NO}|{_NO} {_MUCH}", _NO, f"{_LITTLE} {_NO}|{_NO} {_LITTLE}"),
        "neutral|neither.*|undecided|uncertain",
        *(f"{_LITTLE} {_YES}|{_YES} {_LITTLE}", _YES, f"{_MUCH} {_YES}|{_YES} {_MUCH}"),
    ],
    [
        *("never", "almost never", "rarely|seldom", "occasionally", "sometimes"),
        *("(fairly )?often|frequently", "usually", "very often", "always"),
    ],
    "very (poor|bad|low),poor|bad|low,fair|average|medium|moderate,good|high,very (good|high),excellent".split(","),
]
