"""The stock dashboard for gunicorn."""

from benchmarks.stock_app import app

server = app.server
