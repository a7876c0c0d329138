"""`make install`'s choice of torch, as dry runs of the real pip on indexes of empty wheels."""

import os
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.support.installs import TESTED_TORCH
from tests.support.lab import ROOT

RELEASE = TESTED_TORCH.removeprefix("torch==")
CPU_BUILD = f"Would install torch-{RELEASE}+cpu"


def index_of(folder, version):
    (folder / "torch").mkdir(parents=True)
    name, info = f"torch-{version}-py3-none-any.whl", f"torch-{version}.dist-info"
    with ZipFile(folder / "torch" / name, "w") as wheel:
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}"
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0")
    (folder / "torch" / "index.html").write_text(f'<a href="{name}">{name}</a>')
    return folder


@pytest.fixture
def install(tmp_path):
    def install(index, system="Linux", gpus="No devices were found", **variables):
        for program, says in {"uname": system, "nvidia-smi": gpus}.items():
            (tmp_path / program).write_text(f"#!/bin/sh\necho '{says}'")
            (tmp_path / program).chmod(0o755)
        env = {
            "PATH": f"{tmp_path}:{os.defpath}",
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_DRY_RUN": "1",
            "PIP_IGNORE_INSTALLED": "1",
            "TORCH_INDEX_URL": index.as_uri(),
        }
        script = [ROOT / "scripts/install-cpu-torch", sys.executable, "-m", "pip"]
        return subprocess.check_output(
            script, env=env | variables, stderr=subprocess.STDOUT, text=True
        )

    return install


def test_linux_with_no_gpu_gets_the_cpu_build_from_pytorchs_index(install, tmp_path):
    assert CPU_BUILD in install(index_of(tmp_path / "cpu", f"{RELEASE}+cpu"))


def test_a_cpu_build_in_pips_find_links_needs_no_index(install, tmp_path):
    links = index_of(tmp_path / "wheels", f"{RELEASE}+cpu") / "torch"
    said = install(tmp_path / "unreachable", PIP_FIND_LINKS=str(links))
    assert CPU_BUILD in said and "unreachable" not in said


def test_with_no_cpu_build_in_reach_the_install_goes_on_and_says_why(install, tmp_path):
    said = install(index_of(tmp_path / "cuda", RELEASE))
    assert "Would install" not in said and "PyPI's larger build" in said


@pytest.mark.parametrize("machine", [{"gpus": "GPU 0: NVIDIA L4"}, {"system": "Darwin"}])
def test_a_gpu_box_and_a_mac_keep_pypis_build(install, tmp_path, machine):
    assert install(index_of(tmp_path / "cpu", f"{RELEASE}+cpu"), **machine) == ""


def test_make_chooses_torch_before_it_installs_the_rest():
    steps = subprocess.check_output(["make", "--dry-run", "-B", "install"], cwd=ROOT, text=True)
    assert steps.index("install-cpu-torch") < steps.index("--editable")
