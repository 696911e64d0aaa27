"""`python -m pca_dash`, for when the scripts folder is not on the PATH."""

from pca_dash.cli import main

main()
