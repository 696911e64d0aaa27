"""Talking to a server as the page does, without a browser."""

import json
import urllib.error
import urllib.request
from http.cookiejar import CookieJar


class Visitor:
    """Runs the app's callbacks in the page's order. `props` has what they have sent, by "id.property"."""

    def __init__(self, url):
        self.url, self.address, self.callbacks = url, "", None
        self.props = {"shown.data": {}, "showing.data": {}, "awaited.data": {}, "recent.data": {}}
        self.opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(CookieJar()))

    def fetch(self, route, body=None, **headers):
        request = urllib.request.Request(
            self.url + route, body, {name.replace("_", "-"): text for name, text in headers.items()}
        )
        try:
            response = self.opener.open(request, timeout=120)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.read(), response.headers

    def upload(self, content, name="table.csv", **headers):
        status, body, _ = self.fetch(
            f"upload?name={name}", content.encode() if isinstance(content, str) else content, **headers
        )
        answer = json.loads(body)
        if status == 200:
            self.address = "#" + answer["url"].partition("#")[2]
        return status, answer

    def draw(self, *actions):
        """Up to the first picture."""
        self.props["shown.data"].pop("url.href", None)  # each time as a new link, so that a test can set `address`
        self.props |= {"url.href": f"/{self.address}", "actions.data": list(actions), "screen.data": {"sizes": {}}}
        self.props["notice.data"], self.awaited = {}, dict(self.props["awaited.data"])
        self._trigger("actions.data")
        self.address = self.props["showing.data"]["address"]
        self._trigger(f"{self.props['shown.data']['frame.data-part']}-due.data")

    def describe(self):
        """The words and controls, and any slow parts."""
        if self.props["frame.data-page"] == "explore":
            self._trigger("painted.data")
        if self.props["awaited.data"] != self.awaited:
            self.draw()
            self.describe()

    def act(self, *actions):
        """Gives the text of any refusal or notice."""
        self.draw(*actions)
        notice = self.props["notice.data"]
        self.describe()
        return (notice or self.props["notice.data"]).get("text")

    def set(self, **changes):
        return self.act({"target": "set", "value": changes})

    def account(self):
        return self.act() or self.props["account-line.children"][2].removesuffix(" · ")

    def download(self, name):
        return self.fetch(f"download/{name}", urllib.parse.urlencode({"address": self.address}).encode())[1]

    def _trigger(self, trigger):
        self.callbacks = self.callbacks or json.loads(self.fetch("_dash-dependencies")[1])
        for callback in self.callbacks:
            if not callback["clientside_function"] and trigger in map(_name, callback["inputs"]):
                self._call(callback, trigger)

    def _call(self, callback, trigger):
        outputs = callback["output"].strip(".").split("...")
        message = {
            "output": callback["output"],
            "outputs": [dict(zip(("id", "property"), output.split("."), strict=True)) for output in outputs],
            **{
                kind: [given | {"value": self.props.get(_name(given))} for given in callback[kind]]
                for kind in ("inputs", "state")
            },
            "changedPropIds": [trigger],
        }
        status, body, _ = self.fetch(
            "_dash-update-component", json.dumps(message).encode(), Content_Type="application/json"
        )
        assert status == 200, body
        answer = json.loads(body)
        for component, props in [*answer["response"].items(), *answer.get("sideUpdate", {}).items()]:
            for prop, value in props.items():
                name = f"{component}.{prop}"
                self.props[name] = _patched(self.props[name], value) if _is_patch(value) else value


def _name(dependency):
    return f"{dependency['id']}.{dependency['property']}"


def _is_patch(value):
    return isinstance(value, dict) and "operations" in value


def _patched(data, patch):
    for step in patch["operations"]:
        if step["operation"] == "Merge":
            (data.setdefault(*step["location"], {}) if step["location"] else data).update(step["params"]["value"])
        elif step["operation"] == "Assign":
            data[step["location"][0]] = step["params"]["value"]
        elif isinstance(data, list) or step["location"][0] in data:
            del data[step["location"][0]]
    return data


class InProcess(Visitor):
    """With Flask's test client in place of a server."""

    def __init__(self, client):
        super().__init__("/")
        self.client = client

    def fetch(self, route, body=None, Content_Type="application/x-www-form-urlencoded"):
        response = self.client.open(route, method="POST" if body else "GET", data=body, content_type=Content_Type)
        return response.status_code, response.data, response.headers
