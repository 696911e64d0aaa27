"""Install the programs that the tests need and this machine lacks: Chromium, R and nginx."""

import os
import shutil
import subprocess
import sys

from tests.harness import find_chromium, find_nginx

missing = {"r-base-core": not shutil.which("Rscript"), "nginx-light": not find_nginx(), "chromium": not find_chromium()}
packages = [package for package, is_missing in missing.items() if is_missing]

if shutil.which("apt-get"):
    if "chromium" in packages and "Ubuntu" in subprocess.getoutput("cat /etc/os-release"):
        packages.remove("chromium")  # Ubuntu's is a snap
    if packages:
        apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "-y", "--no-install-recommends", *packages, "fonts-liberation"], check=True)
elif formulas := [formula for formula, package in (("r", "r-base-core"), ("nginx", "nginx-light")) if missing[package]]:
    if not shutil.which("brew"):
        sys.exit(f"The tests need {' and '.join(formulas)}. Install that with your package manager.")
    subprocess.run(["brew", "install", *formulas], check=True)

if not find_chromium():
    subprocess.run([sys.executable, "-m", "playwright", "install", "--with-deps", "chromium"], check=True)
