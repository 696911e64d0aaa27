"""Dataset and Options to Analysis: preparation, decomposition and diagnostics."""
