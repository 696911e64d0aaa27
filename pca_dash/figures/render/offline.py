"""A Plotly figure that is safe to show: by default, plotly.js offers a button that uploads the data."""

from typing import Any

import plotly.graph_objects as go

from pca_dash.figures.render.theme import CONFIG


class OfflineFigure(go.Figure):  # type: ignore[misc]
    def show(self, *arguments: Any, **options: Any) -> Any:
        return super().show(*arguments, **_safe(options))

    def to_html(self, *arguments: Any, **options: Any) -> Any:
        return super().to_html(*arguments, **_safe(options))

    def write_html(self, *arguments: Any, **options: Any) -> Any:
        return super().write_html(*arguments, **_safe(options))

    def _ipython_display_(self) -> None:
        self.show()


def _safe(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"config": CONFIG | (options.get("config") or {})}
