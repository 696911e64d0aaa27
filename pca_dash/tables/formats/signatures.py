"""Which kind of file this is, told by its content and never by its name."""

import re
from enum import Enum, auto
from pathlib import Path

from pca_dash.errors import InputError

START_BYTES = 4096
WAY_OUT = "Use CSV or other delimited text, Excel, ODS, Parquet, SPSS or Stata."


class Format(Enum):
    TEXT = auto()
    WORKBOOK = auto()
    PARQUET = auto()
    SPSS = auto()
    STATA = auto()
    ZIP = auto()
    GZIP = auto()
    ANALYSIS = auto()


SIGNATURES = {
    rb"(?s)PK\x03\x04.{26}pca-dash\.json": Format.ANALYSIS,
    rb"PK\x03\x04": Format.ZIP,
    rb"\x1f\x8b": Format.GZIP,
    rb"\xd0\xcf\x11\xe0": Format.WORKBOOK,
    rb"PAR1\x15": Format.PARQUET,
    rb"\$FL[23]@": Format.SPSS,
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": Format.STATA,
}
NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0|\0\0\0.ftyp(hei|avif|mif)": "a picture",
    rb"(<\?xml[^>]*>\s*)?(<!DOCTYPE svg|<svg)": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf|\xd0\xcf\x11\xe0.{508}\xec\xa5": "a Word document",
    rb'(\xef\xbb\xbf)?\s*(\{\s*"[^"]*"\s*:|\[\s*[{\[])': "JSON",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|table|\?xml)": "a web page or other XML",
    rb"Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY": "an archive other than zip or gzip",
}


def not_a_table(what: str) -> InputError:
    return InputError(f"The file is {what}, not a table. {WAY_OUT}")


def start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(START_BYTES)


def format_of(start: bytes) -> Format:
    return next((kind for signature, kind in SIGNATURES.items() if re.match(signature, start)), Format.TEXT)


def refuse_other_content(start: bytes) -> None:
    if not start:
        raise InputError("The file is empty. Check that it was saved with its data.")
    if format_of(start) is Format.ANALYSIS:
        raise InputError("The file is a saved analysis, not a table. Open it by itself, or take its settings (--like).")
    if re.match(rb"\x09[\0\x02\x04][\x04\x06]\0", start):
        raise InputError("The workbook is in the format of Excel 4 or earlier. Save it as xlsx or CSV.")
    for signature, what in NOT_TABLES.items():
        if re.match(signature, start, re.DOTALL):
            raise not_a_table(what)


def is_analysis(path: Path) -> bool:
    return format_of(start_of(path)) is Format.ANALYSIS


def is_packed(path: Path) -> bool:
    """Whether the file may hold far more than its size suggests."""
    return format_of(start_of(path)) in (Format.ZIP, Format.GZIP, Format.PARQUET, Format.SPSS)
