"""Fitting a table that is larger than memory. Dask carries its blocks, whose small summaries merge exactly."""
