"""Made-up tables, and a comparison that allows for the sign of a component."""

import numpy as np
import pandas as pd


def factors(rows, columns, hidden=3, noise=0.5, seed=0):
    rng = np.random.default_rng(seed)
    weights = rng.normal(size=(hidden, columns)) * np.linspace(2, 1, hidden)[:, None]
    return rng.normal(size=(rows, hidden)) @ weights + noise * rng.normal(size=(rows, columns))


def orchard(rows=24, seed=1):
    rng = np.random.default_rng(seed)
    values = factors(rows, 4, hidden=2, seed=seed)
    return pd.DataFrame(
        {
            "tree": [f"Tree {chr(65 + row % 26)}{row}" for row in range(rows)],
            "soil": rng.choice(["clay", "loam", "sand"], rows),
            "height": (values[:, 0] * 10 + 200).round(1),
            "girth": (values[:, 1] + 30).round(2),
            "fruit": (values[:, 2] * 900 + 25_000).round(2),
            "tilt": values[:, 3].round(2),
        }
    )


def assert_same_but_for_sign(ours, theirs, tolerance=1e-9):
    ours = np.asarray(ours)
    theirs = np.asarray(theirs)[:, : ours.shape[1]]
    np.testing.assert_allclose(ours, theirs * np.sign(np.sum(ours * theirs, axis=0)), atol=tolerance)
