"""Talking to a server as the page does, without a browser."""

import json
import urllib.error
import urllib.request
from http.cookiejar import CookieJar


class Visitor:
    def __init__(self, url):
        self.url, self.address, self.shown = url, "", {}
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

    def view(self, *events, **more):
        message = {"address": self.address, "events": events, "shown": self.shown, **more}
        answer = json.loads(self.fetch("view", json.dumps(message).encode(), Content_Type="application/json")[1])
        self.address = answer.get("address", self.address)
        return answer

    def set(self, **changes):
        return self.view({"target": "set", "value": changes})

    def download(self, name):
        return self.fetch(f"download/{name}", urllib.parse.urlencode({"address": self.address}).encode())[1]

    def account(self):
        answer = self.view()
        return answer.get("error") or answer["props"]["account-line"]["children"][1]
