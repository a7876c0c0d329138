"""The Almanac as a user gets it: installed into an environment of its own, away from here."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.support.lab import ROOT, image_arguments

TESTED_TORCH = "torch==2.13.0"


def run(*command, **options):
    done = subprocess.run([str(p) for p in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-3000:]
    return done.stdout


def build_wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    return wheel


def build_images_wheel(folder, service):
    """Runs an image's install script, with a `uv` that builds the wheel and installs nothing."""
    uv = folder / "uv"
    folder.mkdir()
    build = f"{sys.executable} -m build --wheel --no-isolation --outdir {folder}"
    uv.write_text(f'#!/bin/sh\nfor last; do :; done\nexec {build} "${{last%[*}}"')
    uv.chmod(0o755)
    given = image_arguments(service)
    script = ["sh", ROOT / "deploy/install", given["EXTRAS"], *given["FOLDERS"].split()]
    run(*script, env=os.environ | {"PATH": f"{folder}:{os.defpath}"})
    (wheel,) = folder.glob("*.whl")
    return wheel


def git_url(folder):
    """A repository of the files that git would keep, as they are on disk now."""
    kept = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), kept.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "The working tree")
    return f"git+file://localhost{folder}"


def borrowing_environment(folder, requirement=None):
    """The bin of an environment that borrows our third-party packages, but not our checkout.

    A .pth file puts a folder on the path without running the .pth files inside it.
    """
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    if requirement:
        only_this = ["--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile"]
        run(folder / "bin" / "python", "-m", "pip", "install", *only_this, requirement)
    return Path(folder, "bin")


def clean_environment(folder, *requirements, torch):
    """The bin of an environment that holds these requirements and nothing else."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python", "install"]
    # Named exactly, so that pip takes a CPU build where one is at hand.
    run(*pip, "--no-compile", *[TESTED_TORCH] * torch, *requirements)
    return Path(folder, "bin")
