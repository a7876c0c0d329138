"""Fits a LoRA to prompts and completions. What it learns from is the caller's business."""
