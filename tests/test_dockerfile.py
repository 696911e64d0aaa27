"""No Docker engine is needed: the Dockerfile's own commands run in a folder that stands in for the image."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from tests.harness import ROOT, Server, free_port
from tests.tables import orchard
from tests.visitor import Visitor


@pytest.fixture
def image():
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o755)
    yield folder
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    shutil.rmtree(folder)


def test_the_dockerfiles_commands_give_a_working_server(image, tmp_path):
    is_root = os.geteuid() == 0
    text = re.sub(r'(?<=[ "=])/(opt/venv|src|app|data)\b', rf"{image}/\1", (ROOT / "Dockerfile").read_text())
    if not is_root:
        text = text.replace("-o 10001 -g 10001 ", "")
    said = {}
    for instruction, rest in re.findall(r"(?m)^([A-Z]+) (.*)$", text):
        said[instruction] = rest
        if instruction == "RUN":
            subprocess.run(re.sub("^python ", f"{Path(sys.executable).resolve()} ", rest), shell=True, check=True)
        elif instruction == "COPY" and not rest.startswith("--from"):
            *sources, target = rest.split()
            for source in sources:
                assert f"!{source}\n" in (ROOT / ".dockerignore").read_text()
                Path(target).mkdir(parents=True, exist_ok=True)
                if (ROOT / source).is_dir():
                    shutil.copytree(ROOT / source, target, dirs_exist_ok=True)
                else:
                    shutil.copy(ROOT / source, target)
    shutil.rmtree(image / "src")  # the second stage leaves it behind
    subprocess.run(["chmod", "-R", "a-w", image / "opt", image / "app"], check=True)

    user = int(said["USER"].partition(":")[0])
    command = json.loads(said["CMD"].replace("0.0.0.0:8050", "127.0.0.1:{port}"))
    server = Server(
        command, log=tmp_path / "log", cwd=said["WORKDIR"], **({"user": user, "group": user} if is_root else {})
    )
    server.environment = dict([said["ENV"].split("=")], HOME="/nonexistent")
    with server:
        assert psutil.Process(server.process.pid).uids().real != 0
        probe = json.loads(said["HEALTHCHECK"].partition("CMD ")[2].replace("8050", str(server.port)))
        subprocess.run(probe, check=True, env={"http_proxy": f"http://127.0.0.1:{free_port()}"})
        visitor = Visitor(server.url)
        assert visitor.upload(orchard().to_parquet())[0] == 200
        assert "24 of 24" in visitor.account()
        assert b"<h1>PCA of" in visitor.download("report.html")
        assert b"--accent" in visitor.fetch("assets/base.css")[1]
    assert len(list(Path(said["VOLUME"]).glob("uploads/*/table"))) == 1
    assert "ERROR" not in (tmp_path / "log").read_text()
