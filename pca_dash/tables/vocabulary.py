"""What the words in a header say about a row or a column."""

import re
import unicodedata


def words(name: str) -> str:
    """'PatientID' and 'patient_id' both become 'patient id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("#", " no ").replace("°", "o"))
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    return " ".join(re.findall(r"[^\W_]+", plain.lower()))


def position(name: str) -> float | None:
    """The wavelength or year that a column is named after."""
    found = _POSITION.fullmatch(name)
    return float((found[1] or found[2]).replace(",", ".")) if found else None


_POSITION = re.compile(
    r"(\d+(?:[.,]\d+)?) ?(?:nm|cm-1|\[YR\d+\])?|(?:X|[Yy]|YR|nm|[Ww][Ll]?|NIR)[_. ]?(\d{3,5}(?:\.\d+)?)"
)
_UNITS_OF_STUDY = (
    "sample|subject|patient|participant|respondent|customer|client|student|employee|user|passenger|case|record"
    "|row|obs|observation|specimen|individual|serial|order|invoice|account|item|plot|station|run|probe|muestra"
)
UNITS_OF_STUDY = frozenset(_UNITS_OF_STUDY.split("|"))

# Matched against words(name).
IDENTIFIER = re.compile(
    rf"\b(id|ids|uid|uuid|identifier|code|codigo|cod|zip|zipcode|postcode|fips|isbn|sku|phone)\b"
    rf"|^({_UNITS_OF_STUDY}|sl|sr|s) ?(id|no|nr|num|number|index)$|^(index|idx|key|rownames|unnamed 0)$"
)
# An identifier if its values are all different, and otherwise perhaps a count.
PERHAPS_IDENTIFIER = re.compile(rf"^({_UNITS_OF_STUDY}|nr|num|number|numero|name|label)$")
GROUP = re.compile(
    r"\b(class|classe|klasse|clase|group|groupe|gruppe|grupo|grp|type|category|cluster|label|target|species"
    r"|cultivar|variety|sex|gender|treatment|condition|batch|block|site|region|season|outcome|diagnosis|status"
    r"|cohort|replicate|rep|origin|genotype|strain|segment|zone)( \d+| id| code| no)?$"
    r"|^(year|yr|annee|jahr|ano|month|quarter|weekday|wave)$"
)
QUANTITY = re.compile(
    r"\b(count|counts|score|rating|amount|quantity|qty|size|age|per|of|rooms|bedrooms|children|years|days|hours)\b"
    r"|^(n|nb|num|number) \w"
)
CALENDAR = re.compile(r"^(year|yr|annee|jahr|ano|month|weekday|day of week)$")
DATE = re.compile(r"\b(date|datum|fecha|data|dt|day|timestamp|datetime|time)\b")
LATITUDE = re.compile(r"\b(lat|lati|latitude|latitud|breitengrad)\b")
LONGITUDE = re.compile(r"\b(lon|long|lng|longitude|longitud|langengrad)\b")
TOTAL = re.compile(r"\b(total|totals|totale|totaal|sum|summe|somme|suma|gesamt|insgesamt|итого|всего)\b|合计|合計")
MEAN = re.compile(r"\b(mean|average|avg|moyenne|mittelwert|promedio|media)\b")
PERIOD = re.compile(r"^(time|period|time period)$")
AXIS = re.compile(r"^(time|elapsed|wave ?length|wave ?number|lambda|raman shift|nm|cm 1|m z|frequency|2 ?theta)\b")
NAMES_ROWS = re.compile(
    rf"\b({_UNITS_OF_STUDY}|name|id|label|country|region|state|city|gene|species|year|date|wavelength)\b"
)
FEATURE = re.compile(
    r"^(gene|probe|feature|metabolite|compound|protein|peptide|transcript|otu|asv|taxon|variable|wavelength"
    r"|wavenumber|analyte|parameter|indicator|ensembl)s? ?(id|name|symbol|nm)?$|^id ref$"
)
SAMPLE = re.compile(r"\b(sample|rep|ctrl|control|treated|patient|subject|wt|ko|srr|err|gsm) ?\d|^s\d+$")

# Beside a column with one of the first names, those with the second say where or when, and not how much.
BOOKKEEPING = [
    ({"responseid", "response id"}, {"progress", "finished", "status", "duration (in seconds)"}),
    ({"chr", "chrom", "chromosome"}, {"start", "end", "stop", "length", "pos", "position"}),
    ({"month"}, {"day", "hour", "minute"}),
]

# Matched against a whole cell.
ANNOTATION = re.compile(r"(sample[ _])?(label|class|group|condition|treatment|batch|type|phenotype|genotype)s?")
SUMMARY = (
    r"(?i)^\W*((grand|sub)[ -]?)?(totals?|totale|totaal|total general|total général|sum|summe|somme|suma|gesamt"
    r"|gesamtergebnis|insgesamt|итого|всего|合计|合計|mean|average|avg|median|moyenne|mittelwert|promedio|sd|std"
    r"|stdev|std\.? ?dev|min|max|minimum|maximum)\W*$"
)
LIMITS = r"(?i)^\W*(lo[dq]|mdl|(lower |upper )?detection limits?|limits? of (detection|quantification))\W*$"
PART_TOTAL = r"(?i)\b((sub)?totals?|summe|gesamt)\b"  # "North total", but also "Total phenols"
LESSER_SUMMARY = r"(?i)^\W*(n|count|sem?|s\.[de]\.|cv|rsd|range|var|variance|(standard|std?\.?) ?(dev|err)\w*)\W*$"
UNIT_TITLE = re.compile(r"\W*(units?|unités?|einheit(en)?|unidad(es)?)\W*$", re.IGNORECASE)
UNIT = re.compile(
    r"[/%°µμ²³$€£]|^[(\[].*[)\]]$|^(-+|[kcmn]?m|[kmn]?g|[mk]?[lL]|m?s|min|h|years?|days?|pp[mb]|[khM]?Pa|k?Hz"
    r"|k?[WJV]|m?M|USD|EUR|kcal|lbs?|in|ft|count|string|float|int|integer|double|numeric|continuous|discrete)$"
)
