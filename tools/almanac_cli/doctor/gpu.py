"""Checks that this machine's GPU and driver can run the lab's images."""

import subprocess

from almanac_cli.doctor.findings import Finding, State

# vLLM's image and PyPI's torch are built with CUDA 13, which runs on nothing older than these.
OLDEST_DRIVER = 580
LEAST_CAPABILITY = 7.5
_QUERY = ["nvidia-smi", "--query-gpu=driver_version,compute_cap,name", "--format=csv,noheader"]
_OR_CPU = "or use deploy/compose.cpu.yml."


def examine_gpu(unfit: State) -> Finding:
    """Reports on the first GPU, which is the one that compose gives out."""
    try:
        answer = subprocess.check_output(_QUERY, stderr=subprocess.DEVNULL, text=True, timeout=30)
        driver, capability, name = answer.partition("\n")[0].split(", ", 2)
        branch, level = int(driver.partition(".")[0]), float(capability)
    except (OSError, subprocess.SubprocessError, ValueError):
        advice = f"Install NVIDIA's driver R{OLDEST_DRIVER} or later, {_OR_CPU}"
        return Finding("note", "GPU", f"nvidia-smi describes none here. {advice}")
    if level < LEAST_CAPABILITY:
        advice = f"Fit a card with {LEAST_CAPABILITY} or more, {_OR_CPU}"
        return Finding(unfit, "GPU", f"{name} has compute capability {capability}. {advice}")
    if branch < OLDEST_DRIVER:
        advice = f"Upgrade it to R{OLDEST_DRIVER} or later, {_OR_CPU}"
        return Finding(unfit, "GPU", f"The driver is {driver}. {advice}")
    return Finding("ok", "GPU", f"{name}, driver {driver}")
