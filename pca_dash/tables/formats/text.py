"""Bytes as text."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

import rs_chardet
import webencodings

from pca_dash.errors import InputError, LayoutError, LimitError
from pca_dash.settings import Settings
from pca_dash.tables.formats.signatures import not_a_table, start_of
from pca_dash.tables.notes import Question, Topic
from pca_dash.wording import shorten

WESTERN = "cp1252"
SAMPLE_WORDS = 2000  # on a whole file the detector takes thirty times as long as all the rest of reading
TELLING_BYTES = 100  # in distinct words; from so many on, the detector is not fooled
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
MOST_CONTROLS = 0.05
# A sign that stands alone among digits: € – ‰ a hard space £ ¥ ° ±. It is part of a number in any language.
NUMBER_SIGN = re.compile(rb"(?<![\x80-\xffA-Za-z])([\x80\x89\x96\xa0\xa3\xa5\xb0\xb1])(?![\x80-\xffA-Za-z])")


class Text:
    def __init__(self, path: Path, encoding: str | None, settings: Settings) -> None:
        self.path, self.is_chosen, self._longest = path, encoding is not None, settings.longest_line
        self.sample = b"" if self.is_chosen else _beyond_ascii(path, self._longest)
        self.encoding = _python_name(encoding or self._detect())
        start = start_of(path).decode(self.encoding, "replace")
        if self.encoding.startswith(("utf_16", "utf_32")) and b"\0" not in start_of(path):
            raise self._undecodable()
        if len(CONTROL.findall(start)) > MOST_CONTROLS * len(start):
            raise (
                self._undecodable() if self.is_chosen or start.count("\0") > 0.4 * len(start) else not_a_table("binary")
            )

    def _detect(self) -> str:
        guess = rs_chardet.detect_rs_enc_name(self.sample)
        found: str = webencodings.decode(start_of(self.path), guess)[1].codec_info.name
        return found.removesuffix("-le").removesuffix("-be")  # the byte-order mark says which

    @property
    def is_regional(self) -> bool:
        """Whether it is a guess of neither Unicode nor Western text."""
        return not (self.is_chosen or self.encoding.startswith("utf") or self.encoding == WESTERN)

    @property
    def questions(self) -> list[Question]:
        words = list(dict.fromkeys(self.sample.split())) if self.is_regional else []
        if sum(byte > 127 for word in words for byte in word) >= TELLING_BYTES:
            return []
        for word in words:
            guessed, western = self._with_number_signs(word), word.decode(WESTERN, "replace")
            if guessed != western:
                text = f"The text is read as {self.encoding}, with “{shorten(guessed)}”. Is it “{shorten(western)}”?"
                return [Question(Topic.ENCODING, text, {"encoding": WESTERN})]
        return []

    def first_lines(self, most: int) -> Iterator[str]:
        """For a look, whatever they hold."""
        with self.path.open(encoding=self._codec, errors="replace") as file:
            try:
                for line in islice(self._lines(file), most):
                    yield line.removesuffix("\n")
            except UnicodeError:
                raise self._undecodable() from None

    def blocks(self, skip_lines: int, size: int) -> Iterator[str]:
        """Whole lines, each ending in a line feed."""
        encoding = "latin_1" if self.is_regional else self._codec
        try:
            with self.path.open(encoding=encoding, errors="strict" if self.is_chosen else "replace") as file:
                for _ in islice(self._lines(file), skip_lines):
                    pass
                while block := file.read(size) + next(self._lines(file), ""):
                    block = self._with_number_signs(block.encode(encoding)) if self.is_regional else block
                    yield block if block.endswith("\n") else block + "\n"
        except UnicodeError:
            raise self._undecodable() from None

    def _lines(self, file: TextIO) -> Iterator[str]:
        while line := file.readline(self._longest + 1):
            if len(line) > self._longest:
                raise LimitError(
                    f"A line is longer than the limit of {self._longest:,} characters. "
                    "Check that the file has line breaks, or raise PCA_DASH_MAX_COLUMNS."
                )
            yield line

    @property
    def _codec(self) -> str:
        return "utf_8_sig" if self.encoding == "utf_8" else self.encoding

    def _with_number_signs(self, content: bytes) -> str:
        """No number may depend on the guess, so its signs are decoded apart from the words."""
        parts = NUMBER_SIGN.split(content)
        return "".join(part.decode(WESTERN if at % 2 else self.encoding, "replace") for at, part in enumerate(parts))

    def _undecodable(self) -> InputError:
        return LayoutError(f"The file is not all {self.encoding} text. Choose its encoding (--encoding).")


def _beyond_ascii(path: Path, longest_line: int) -> bytes:
    """The first words that say anything of the encoding, however far down they are."""
    with path.open("rb") as file:
        while block := file.read(1 << 17):
            if not block.isascii():
                block += file.readline(longest_line)
                words = re.findall(rb"(?<![^\0-/])[^\0-/\x80-\xff]*[\x80-\xff][^\0-/]*", block)
                return b" ".join(words[:SAMPLE_WORDS]) + b"\n"
    return b""


def _python_name(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name.replace("-", "_").removesuffix("_sig")
    except LookupError, ValueError:
        raise InputError(f"{encoding!r} is not a known encoding. Try utf-8, utf-16 or cp1252.") from None
