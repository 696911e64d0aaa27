"""WSGI entry: `gunicorn app:server`. `python app.py` starts the local dashboard."""

if __name__ == "__main__":
    from pca_dash.cli import main

    main()
else:
    from pca_dash.web.hosted import create_server

    server = create_server()
