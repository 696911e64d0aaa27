"""Plotly's events as actions. The page's script sends each without its points, and with the figure's ranges."""

from typing import Any


def as_action(target: str, event: dict[str, Any], ranges: list[float], **more: Any) -> dict[str, Any]:
    shape = event.get("lassoPoints") or event.get("range") or {}
    axis = event.get("xaxes_id") or next(iter(shape), "x")  # "x", "x2", "x3": one for each panel
    action = {"target": target, "panel": int(axis[1:] or 1) - 1, **more}
    if shape:
        x, y = shape[axis], shape[axis.replace("x", "y")]
        corners = zip(x, y, strict=True) if "lassoPoints" in event else zip([*x, *x[::-1]], sorted(y * 2), strict=True)
        return action | {"outline": list(corners)}
    if "xvals" in event:
        return action | {"at": (event["xvals"][0], event["yvals"][0])}
    if "row" in event:  # a click in three dimensions
        return action | {"value": event["row"]}
    if camera := event.get("scene.camera"):
        return {"target": "camera", "value": [round(camera[end][on], 3) for end in ("eye", "center") for on in "xyz"]}
    if "scene.camera.eye" in event:  # the button that resets it
        return {"target": "camera"}
    zoom = None if "xaxis.autorange" in event else [float(f"{edge:.7g}") for edge in ranges]
    return {"target": f"{target}_zoom", "value": zoom}
