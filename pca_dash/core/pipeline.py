"""A fitted model as scikit-learn objects."""

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler

from pca_dash.core.model import Model
from pca_dash.errors import InputError


def to_pipeline(model: Model, kept: int) -> Pipeline:
    """It takes a DataFrame that holds the variables, or an array of just them."""
    recipe, fit = model.prepared.recipe, model.decomposition
    if recipe.log_offsets is not None and np.any(recipe.log_offsets != 0):
        raise InputError("scikit-learn cannot express the option log for variables with zeros or negatives.")
    steps = []
    if recipe.typical_shares is not None:
        steps.append(("shares", Normalizer("l1")))
    if recipe.log_offsets is not None:
        steps.append(("log", FunctionTransformer(np.log)))

    # Set by hand: scikit-learn's own fit would divide by n, and choose other signs.
    scaler = StandardScaler()
    scaler.mean_, scaler.scale_, scaler.var_ = fit.mean, fit.scale, fit.scale**2
    pca = PCA(kept)
    pca.components_, pca.mean_ = model.loadings(range(kept)).T, np.zeros(len(fit.mean))
    pca.explained_variance_, pca.explained_variance_ratio_ = model.eigenvalues[:kept], model.shares[:kept]
    pca.singular_values_, pca.n_components_, pca.n_samples_ = fit.singular_values[:kept], kept, fit.rows
    pca.noise_variance_ = (fit.total_variance - model.eigenvalues[:kept].sum()) / max(
        min(fit.rows, len(fit.mean)) - kept, 1
    )
    scaler.n_features_in_ = pca.n_features_in_ = len(fit.mean)
    scaler.n_samples_seen_ = fit.rows
    return Pipeline([*_picking(model), *steps, ("scale", scaler), ("pca", pca)])


def _picking(model: Model) -> list[tuple[str, ColumnTransformer]]:
    if model.dataset.name == "array" and len(model.variables) == len(model.dataset.columns):
        return []
    example = model.dataset.to_frame(model.rows[:2])
    if model.dataset.name == "array":
        places = [list(model.dataset.columns).index(name) for name in model.variables]
        return [("variables", ColumnTransformer([("keep", "passthrough", places)]).fit(example.to_numpy()))]
    picker = ColumnTransformer([("keep", "passthrough", model.variables)], verbose_feature_names_out=False)
    return [("variables", picker.fit(example[model.variables]))]
