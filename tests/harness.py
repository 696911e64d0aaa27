"""Real servers and a real browser, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
CHROMIUM_FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def copy_of_project(folder):
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    return folder


class Server:
    """A process that serves on loopback. '{port}' in its command stands for its port."""

    def __init__(self, command, environment=None, *, log=None, prefix="/", **popen):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{prefix}"
        self.command = [str(word).replace("{port}", str(self.port)) for word in command]
        self.environment = os.environ | {name: str(value) for name, value in (environment or {}).items()}
        self.log, self.popen = log or os.devnull, {"cwd": ROOT} | popen

    def start(self):
        with Path(self.log).open("ab") as log:
            self.process = subprocess.Popen(self.command, env=self.environment, stdout=log, stderr=log, **self.popen)
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                with urllib.request.urlopen(self.url + "healthz", timeout=30):
                    return self
            except urllib.error.HTTPError as error:
                error.close()
            except OSError:
                pass
            time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"{self.command} did not start:\n{Path(self.log).read_text()[-3000:]}")

    def family(self):
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def kill(self):
        """As `kill -9` does, with no time to tidy up."""
        if self.process.poll() is None:
            for process in self.family():
                process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()


def local(folder, *arguments, **settings):
    return Server(
        [BIN / "pca-dash", *arguments, "--port", "{port}", "--no-browser"],
        _settings(folder, settings),
        log=_log(folder),
    )


def gunicorn(folder, workers=2, **settings):
    command = [BIN / "gunicorn", "--bind", "127.0.0.1:{port}", "--workers", workers, "app:server"]
    return Server(command, _settings(folder, settings), log=_log(folder), prefix=settings.get("prefix", "/"))


def _settings(folder, settings):
    return {f"PCA_DASH_{name.upper()}": value for name, value in {"data_dir": Path(folder, "data"), **settings}.items()}


def _log(folder):
    return Path(folder, "server.log")


def find_chromium():
    """The system's browser; None means Playwright's own."""
    names = "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def find_nginx():
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


class Dashboard:
    """A page, worked as a user would. It notes every console error and every request to another host."""

    def __init__(self, browser, url, width=1366, height=768, **context):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **context)
        self.page = self.context.new_page()
        self.page.set_default_timeout(60_000)
        self.faults = []
        own = ("/".join(url.split("/")[:3]) + "/", "data:", "blob:")
        self.page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("request", lambda request: request.url.startswith(own) or self.faults.append(request.url))
        self.page.goto(url)

    def settle(self):
        """Wait until the page has been at rest for a few frames."""
        self.page.evaluate(
            """() => new Promise((done, fail) => {
                let calm = 0, waited = 0;
                const timer = setInterval(() => {
                    const isDrawing = document.querySelector("[data-dash-is-loading]");
                    calm = document.body.dataset.jobs === "0" && !isDrawing ? calm + 1 : 0;
                    if (calm > 9) clearInterval(timer), done();
                    if (++waited > 6000) clearInterval(timer), fail(new Error("the page never came to rest"));
                }, 20);
            })"""
        )
        return self

    def upload(self, path):
        self.page.locator("input[type=file]").first.set_input_files(path)
        return self.settle()

    def click(self, selector, **how):
        self.page.locator(selector).locator("visible=true").first.click(**how)
        return self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()
        return self.settle()

    def go(self, page):
        return self.click(f"nav a[data-page={page}]")

    def back(self):
        self.page.go_back()
        return self.settle()

    def option(self, control, label):
        """Open a dropdown, and give the option to click."""
        self.page.click(f"#{control}")
        return self.page.locator(".dash-dropdown-content").get_by_text(label, exact=True)

    def choose(self, control, label):
        self.option(control, label).click()
        self.settle()
        if self.page.locator(".dash-dropdown-content").count():
            self.page.keyboard.press("Escape")
        return self.settle()

    def enter(self, selector, value):
        self.page.fill(selector, str(value))
        self.page.press(selector, "Enter")
        self.page.wait_for_timeout(450)  # a field waits for the typing to pause
        return self.settle()

    def text(self, selector):
        return self.page.inner_text(selector)

    def plot(self, graph, expression):
        return self.page.evaluate(f"plot => {expression}", self.page.wait_for_selector(f"#{graph} .js-plotly-plot"))

    def pixel(self, graph, x, y):
        """Where a point of the data is on the screen."""
        box = self.page.locator(f"#{graph} .nsewdrag").first.bounding_box()
        (left, right), (bottom, top) = self.plot(graph, "[plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range]")
        return box["x"] + (x - left) / (right - left) * box["width"], box["y"] + (top - y) / (top - bottom) * box[
            "height"
        ]

    def click_at(self, graph, x, y):
        self.page.mouse.click(*self.pixel(graph, x, y))
        return self.settle()

    def trace(self, pixels):
        """Drag through these screen positions, and stop short of letting go."""
        self.page.mouse.move(*pixels[0])
        self.page.mouse.down()
        for pixel in pixels[1:]:
            self.page.mouse.move(*pixel)

    def drag(self, graph, points):
        self.trace([self.pixel(graph, *point) for point in points])
        self.page.mouse.up()
        return self.settle()

    def swipe(self, pixels):
        """Drag a finger through these screen positions."""
        screen = self.context.new_cdp_session(self.page)
        for step, (x, y) in enumerate(pixels):
            screen.send(
                "Input.dispatchTouchEvent",
                {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]},
            )
            self.page.wait_for_timeout(20)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return self.settle()

    def box(self, selector):
        """Left, top, right and bottom on the screen."""
        box = self.page.locator(selector).first.bounding_box()
        return box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]

    def tool(self, graph, title):
        self.page.hover(f"#{graph} .nsewdrag")
        return self.click(f"#{graph} .modebar-btn[data-title='{title}']")

    def download(self, selector):
        with self.page.expect_download() as waiting:
            self.page.locator(selector).locator("visible=true").first.click()
        return Path(waiting.value.path()).read_bytes()
