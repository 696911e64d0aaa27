"""An earlier analysis, done again on a new table."""
