"""WSGI entry: `gunicorn app:server`. `python app.py` starts the local dashboard."""

from pca_dash.cli import main
from pca_dash.settings import Settings
from pca_dash.web.app import create_app
from pca_dash.web.library import Library

if __name__ == "__main__":
    main()
else:
    server = create_app(Library(Settings.from_environment()), set(), compress=True).server
