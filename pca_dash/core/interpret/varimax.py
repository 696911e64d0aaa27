"""Kaiser's varimax rotation."""

import numpy as np

from pca_dash.core.decompose import largest_entries
from pca_dash.core.model import Model
from pca_dash.tables.arrays import Array


def varimax(model: Model, kept: int) -> tuple[Array, Array]:
    """Correlations of the variables with the rotated components, and each one's share of the variance."""
    loadings = model.loadings(range(kept)) * np.sqrt(model.eigenvalues[:kept])
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    normal = loadings / np.where(lengths > 0, lengths, 1)
    rotation = np.eye(kept)
    if kept > 1:
        # A slight turn, because equal loadings (as with two variables) sit on a saddle that the steps cannot leave.
        rotation = np.linalg.qr(rotation + 1e-3 * np.tri(kept, k=-1))[0]
    for _ in range(int(np.clip(4e8 / (normal.size * kept), 50, 2000))):
        turned = normal @ rotation
        squares = turned * turned
        left, _, right = np.linalg.svd(normal.T @ (turned * (squares - squares.mean(0))) + 0.01 * rotation)
        previous, rotation = rotation, left @ right
        if np.abs(rotation - previous).max() < 1e-8:
            break
    rotated = loadings @ rotation
    variances = np.sum(rotated**2, axis=0)
    order = np.argsort(-variances)
    rotated = rotated[:, order]
    rotated *= np.sign(rotated[largest_entries(rotated), np.arange(kept)])
    return rotated / model.scaling.deviation[:, None], variances[order] / model.scaling.total_variance
