"""Limits, intervals and tests assume like rows of numbers. Weights and categories leave some with no sound form."""

from pca_dash.core.model import Model


def why_absent(model: Model, what: str) -> str:
    """Empty if `what`, a plural, can be had."""
    if model.weights is not None:
        return f"There are no {what} with weights, since they assume that every row counts once."
    if model.dataset.indicators:
        return f"There are no {what} with categories in the fit, since they assume numbers that vary smoothly."
    return ""
