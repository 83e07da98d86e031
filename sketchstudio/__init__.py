"""Sketch Studio: explore and annotate collections of free-hand sketches."""

import os

__version__ = "0.2.0"

# Libraries read these as they load, and every process of ours imports this package first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
