"""Cells to numbers, dates and gaps. There is one path, whatever the size of the file."""
