"""Made-up tables of each kind of data, with a known structure. They are the same every time."""

import numpy as np
import pandas as pd


def counts() -> pd.DataFrame:
    """Reads of 2,000 genes. A treatment moves 100 of them, and a batch 60 others; the depth varies threefold."""
    rng = np.random.default_rng(1)
    treated, later = np.arange(12) >= 6, np.arange(12) % 2 == 1
    effects = np.zeros((2, 2000))
    effects[0, :100], effects[1, 100:160] = rng.normal(0, 1.3, 100), rng.normal(0, 1, 60)
    logs = rng.normal(4.5, 1.8, 2000) + np.column_stack([treated, later]) @ rng.permutation(effects, axis=1)
    reads = rng.poisson(np.exp(logs) * rng.uniform(0.5, 1.5, (12, 1)) * rng.gamma(30, 1 / 30, logs.shape))
    about = {
        "sample": [f"S{number:02}" for number in range(1, 13)],
        "treatment": np.where(treated, "treated", "control"),
        "batch": np.where(later, "second", "first"),
    }
    return pd.DataFrame(about).join(pd.DataFrame(reads, columns=[f"gene{number:04}" for number in range(1, 2001)]))


def composition() -> pd.DataFrame:
    """Six minerals in the sand of three shores, in percent."""
    rng = np.random.default_rng(2)
    shore = np.repeat(np.arange(3), 25)
    usual = np.log([[60, 18, 12, 6, 3, 1], [45, 10, 35, 4, 5, 1], [55, 24, 4, 9, 2, 6]])
    sorting = rng.normal(0, 0.3, (75, 1)) * [0, 0, -0.5, -1.5, -2, 1]
    amounts = np.exp(usual[shore] + sorting + rng.normal(0, 0.15, (75, 6)))
    minerals = ["quartz", "feldspar", "calcite", "mica", "clay", "magnetite"]
    table = pd.DataFrame((100 * amounts / amounts.sum(1, keepdims=True)).round(2), columns=minerals)
    return table.assign(shore=np.array(["north", "south", "west"])[shore])


def spectra() -> pd.DataFrame:
    """Near-infrared absorbances of grain: bands of water, protein and starch, under scatter and a noisy end."""
    rng = np.random.default_rng(3)
    nm = np.arange(1100, 2500, 5)
    peaks = [(1450, 1940), (1510, 2180), (1200, 2100)]
    bands = np.array([sum(np.exp(-(((nm - peak) / 45) ** 2)) for peak in pair) for pair in peaks])
    water, protein = rng.uniform(8, 16, 60), rng.uniform(9, 15, 60)
    absorbed = np.column_stack([water, protein, (100 - water - protein) / 5]) @ bands / 50 + (nm - 1100) / 4000
    seen = absorbed * rng.normal(1, 0.12, (60, 1)) + rng.normal(0.3, 0.05, (60, 1))
    seen += rng.normal(0, 1, seen.shape) * np.where(nm > 2400, 0.02, 0.0005)
    table = pd.DataFrame(seen.round(5), columns=[f"{place} nm" for place in nm])
    return pd.DataFrame({"water (%)": water.round(1), "protein (%)": protein.round(1)}).join(table)


def series() -> pd.DataFrame:
    """Three years of daily yields, from a level, a slope and a curvature that wander (Nelson and Siegel, 1987)."""
    rng = np.random.default_rng(4)
    years = np.array([0.25, 0.5, 1, 2, 3, 5, 7, 10, 20, 30])
    short = (1 - np.exp(-years / 2)) / (years / 2)
    shapes = np.array([np.ones(10), short, short - np.exp(-years / 2)])
    storm = np.where((np.arange(780) > 400) & (np.arange(780) < 470), 2.5, 1)[:, None]
    factors = np.array([4, -1.5, 0]) + np.cumsum(rng.normal(0, [0.04, 0.04, 0.09], (780, 3)) * storm, axis=0)
    yields = (factors @ shapes + rng.normal(0, 0.002, (780, 10))).round(3)
    table = pd.DataFrame(yields, columns=[f"{12 * term:g} m" if term < 1 else f"{term:g} y" for term in years])
    return pd.DataFrame({"date": pd.bdate_range("2021-01-04", periods=780)}).join(table)
