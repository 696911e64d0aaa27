"""The same analysis as other tools would print it."""

from typing import NamedTuple

import numpy as np

from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array


class Convention(NamedTuple):
    tool: str
    eigenvalues: Array
    loadings: Array  # whatever the tool calls by that name
    score_factors: Array  # what each of our scores is multiplied by
    reason: str
    knows_sign: bool = True


def conventions(model: Model, kept: int) -> list[Convention]:
    n, components = len(model.rows), range(kept)
    eigenvalues, loadings, ones = model.eigenvalues[:kept], model.loadings(components), np.ones(kept)
    by_sum = np.where(loadings.sum(0) < 0, -1.0, 1.0)
    unflipped = model.signs(components)
    standardised = model.key.power == 1
    # A standard deviation taken with n is smaller, so the scaled values are larger.
    scaled_by_n = n / (n - 1) if standardised else 1
    facto = eigenvalues * scaled_by_n * (n - 1) / n
    weighted = "correlations" if standardised else "eigenvectors × √λ"
    tool, sizes, scores = "SPSS, psych" if standardised else "SPSS", 1 / np.sqrt(eigenvalues), "scores have variance 1"
    if standardised and (n <= len(loadings) or (model.rank < len(loadings) and not model.decomposition.truncated)):
        tool, sizes, scores = "psych", 1 / sizes, "as it cannot invert these correlations, scores have variance λ²"
    reason = f"Unrotated. Loadings are {weighted}, signed to add up above zero; {scores}."
    return [
        Convention("PCA Dash", eigenvalues, loadings, ones, "Divides by n − 1; loadings are unit eigenvectors."),
        Convention("R prcomp", eigenvalues, loadings, ones, "The same, but each sign is left to chance.", False),
        Convention(
            "scikit-learn",
            eigenvalues * scaled_by_n,
            loadings * unflipped,
            unflipped * np.sqrt(scaled_by_n),
            "StandardScaler divides by n, but PCA by n − 1." if standardised else "The same, with svd_solver='full'.",
        ),
        Convention(
            "FactoMineR",
            facto,
            loadings * by_sum * np.sqrt(facto),
            by_sum * np.sqrt(scaled_by_n),
            f"Divides by n; its variable coordinates are {weighted}, signed to add up above zero.",
        ),
        Convention(tool, eigenvalues, loadings * by_sum * np.sqrt(eigenvalues), by_sum * sizes, reason),
    ]
