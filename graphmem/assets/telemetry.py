"""Keeping the models' libraries from reporting usage to their makers."""

import os


def turn_off_telemetry() -> None:
    """Call it before importing ONNX Runtime or a library of Hugging Face, which read these only then."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
