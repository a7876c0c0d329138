"""Runs the gateway on a ZeroGPU Space."""
