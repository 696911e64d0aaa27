"""File to Dataset: formats, layout, numbers, roles and reshaping."""
