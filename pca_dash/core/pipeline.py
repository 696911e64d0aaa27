"""A fitted model as scikit-learn objects."""

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from pca_dash.core.model import Model
from pca_dash.core.rotation import Rotated
from pca_dash.errors import InputError


def to_pipeline(model: Model, kept: int) -> Pipeline:
    """It takes a DataFrame that holds the variables, or an array of just them."""
    if model.dataset.indicators:
        raise InputError("A pipeline cannot be made of a fit with categories. Use `transform`, or the Python script.")
    rotation = [("rotate", _rotation(model))] if isinstance(model, Rotated) else []
    fit, width, model = model.decomposition, len(model.variables), model.principal
    steps = [(step.name, step.to_sklearn()) for step in model.steps]
    # Set by hand: scikit-learn's own fit would choose other signs.
    pca = PCA(kept)
    pca.components_, pca.mean_ = model.loadings(range(kept)).T, np.zeros(width)
    pca.explained_variance_, pca.explained_variance_ratio_ = model.eigenvalues[:kept], model.shares[:kept]
    pca.singular_values_, pca.n_components_, pca.n_samples_ = fit.singular_values[:kept], kept, fit.rows
    rest = model.scaling.total_variance - fit.eigenvalues[:kept].sum()
    pca.noise_variance_, pca.n_features_in_ = rest / max(min(fit.rows, width) - kept, 1), width
    return Pipeline([*_picking(model), *steps, ("pca", pca), *rotation])


def _rotation(model: Rotated) -> FunctionTransformer:
    back = model.turn.T * model.principal.score_spread(range(model.kept))
    return FunctionTransformer(np.dot, np.dot, kw_args={"b": np.linalg.inv(back)}, inv_kw_args={"b": back})


def _picking(model: Model) -> list[tuple[str, ColumnTransformer]]:
    if model.dataset.name == "array" and len(model.prepared.inputs) == len(model.dataset.columns):
        return []
    example = model.dataset.to_frame(model.rows[:2])
    if model.dataset.name == "array":
        places = [list(model.dataset.columns).index(name) for name in model.prepared.inputs]
        return [("variables", ColumnTransformer([("keep", "passthrough", places)]).fit(example.to_numpy()))]
    picker = ColumnTransformer([("keep", "passthrough", model.prepared.inputs)], verbose_feature_names_out=False)
    return [("variables", picker.fit(example[model.prepared.inputs]))]
