"""What users are told when their input cannot be used."""

import re


class InputError(ValueError):
    """The file or an option cannot be used. The message names the cause and the way out."""

    @property
    def for_page(self) -> str:
        """Without the command's options, which it gives in brackets."""
        return re.sub(r" \(--[^()]*\)", "", str(self))


class LayoutError(InputError):
    """There may be a table in the file, if it is read another way."""


class NoRowsError(InputError):
    def __init__(self, *_: object) -> None:
        super().__init__("The table has a header but no rows of data. PCA needs at least 3 rows.")


class LimitError(InputError):
    """The input is past a configured limit."""


class StorageError(LimitError):
    """A disk is full or read-only. The same input may do at another time."""
