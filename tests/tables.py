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


def csv(table, **how):
    return table.to_csv(index=False, lineterminator="\n", **how)


def measures(rows=60, columns=5, seed=0):
    """Positive, correlated, and with no pattern that a reader could take for anything else."""
    return pd.DataFrame(
        (factors(rows, columns, seed=seed) * 3 + 50).round(2), columns=list("abcdefghijklmnop")[:columns]
    )


def answers(rows=150, items=6, seed=0):
    """From 1 to 5, on one trait. People lean towards agreeing."""
    rng = np.random.default_rng(seed)
    values = np.clip(np.round(3.4 + rng.normal(size=(rows, 1)) + 0.6 * rng.normal(size=(rows, items))), 1, 5)
    return pd.DataFrame(values.astype(int), columns=[f"Q{item + 1}" for item in range(items)])


def intensities(features=120, samples=8, seed=0):
    rng = np.random.default_rng(seed)
    values = np.exp(rng.normal(9, 2, (features, 1)) + rng.normal(0, 0.5, (features, samples))).round(1)
    return pd.DataFrame(values, columns=[f"S{sample + 1}" for sample in range(samples)])


def asked(analysis):
    return [question.options for question in analysis.questions]


def with_column(values, place=2, name="κ"):
    table = measures(len(values))
    table.insert(place, name, values)
    return table
