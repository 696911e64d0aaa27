"""The analysis file: one archive with the original files, every choice and the fitted model."""
