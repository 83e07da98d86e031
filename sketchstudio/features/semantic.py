"""SigLIP 2, which puts sketches and words in one space. Needs the `semantic` extra."""

import json
import sys
import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from sketchstudio.arrays import Floats, Pixels
from sketchstudio.errors import StudioError
from sketchstudio.features.base import InkFeatures, rounded, unit
from sketchstudio.locations import data_folder
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink, shrink
from sketchstudio.workers import batched

REPOSITORY = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
FILES = {
    "config.json": "fe8b5fe6d5734360678fd71c11c21e1ea3364bd8598d34295d9206335973ffd7",
    "tokenizer_config.json": "14afe629fe4959b9e0d51e1852b8d9f7ad074f90a1a7125a4fcdd17f06e78fc8",
    "tokenizer.json": "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
    "model.safetensors": "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
}
"""Each one's SHA-256 at that revision."""
DOWNLOAD_SIZE = "1.5 GB"
HOW_TO_INSTALL = "This needs the semantic extra. " + (
    'The bundle lacks it: install Sketch Studio from its source with pip install ".[semantic]"'
    if getattr(sys, "frozen", False)
    else f'In Sketch Studio\'s folder, run: {sys.executable} -m pip install ".[semantic]"'
)
HOW_TO_DOWNLOAD = (
    f"This needs SigLIP 2 ({DOWNLOAD_SIZE}). Run: sketchstudio get siglip [--folder YOUR_COPY]"
)
_PROMPT_TOKENS = 64
_FIT_IN_CACHE = 4
_loading = threading.Lock()


class SemanticEmbedding(InkFeatures):
    def describe(self, ink: Pixels) -> Floats:
        return np.asarray(_embed_inks([ink])[0])

    def transform(self, X: Sequence[Sketch]) -> Floats:
        at_once = _FIT_IN_CACHE if _siglip()[0].device.type == "cpu" else len(X)
        inks = batched(map(ink, X), at_once)
        return rounded(vector for batch in inks for vector in _embed_inks(batch))


def embed_words(phrases: Sequence[str]) -> Floats:
    """(n, 768) unit vectors that lie near those of sketches of these things."""
    model, tokenizer = _siglip()
    prompts = [f"a sketch of a {phrase}".lower() for phrase in phrases]
    tokens = tokenizer(
        prompts,
        padding="max_length",
        truncation=True,
        max_length=_PROMPT_TOKENS,
        return_tensors="pt",
    )
    return _pooled(model.text_model, tokens["input_ids"].to(model.device))


def what_is_missing() -> str | None:
    """What the user must do before SigLIP 2 can run, if anything."""
    if not (find_spec("torch") and find_spec("transformers")):
        return HOW_TO_INSTALL
    return None if all((model_folder() / name).is_file() for name in FILES) else HOW_TO_DOWNLOAD


def model_folder() -> Path:
    return Path(_choice().read_text("utf-8")) if _choice().is_file() else download_folder()


def download_folder() -> Path:
    return data_folder() / "siglip2"


def use_folder(folder: Path) -> None:
    """Remember a copy of the model that the user already has."""
    if not folder.is_dir():
        raise StudioError(f"{folder}: no such folder")
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise StudioError(f"{folder}: not a copy of {REPOSITORY}: it has no {missing[0]}")
    try:
        config = json.loads((folder / "config.json").read_bytes())
        text, vision = config["text_config"], config["vision_config"]
        shape = text["vocab_size"], vision.get("hidden_size", 768), vision.get("image_size", 224)
    except (ValueError, KeyError, TypeError):
        shape = None
    if shape != (256_000, 768, 224):
        raise StudioError(f"{folder}: holds another model than {REPOSITORY}")
    _choice().write_text(str(folder.resolve()), "utf-8")


def _choice() -> Path:
    return data_folder() / "siglip2-folder.txt"


def _embed_inks(inks: Sequence[Pixels]) -> Floats:
    model, _ = _siglip()
    dark_on_light = 1 - np.stack([shrink(each, 224) for each in inks]) / np.float32(127.5)
    pixels = model.logit_scale.new_tensor(dark_on_light)[:, None].expand(-1, 3, -1, -1)
    return _pooled(model.vision_model, pixels)


def _pooled(tower: Any, inputs: Any) -> Floats:
    import torch

    with torch.no_grad():
        return unit(tower(inputs).pooler_output.float().cpu().numpy())


def _siglip() -> tuple[Any, Any]:
    if missing := what_is_missing():
        raise StudioError(missing)
    with _loading:
        return _load(model_folder())


@cache
def _load(folder: Path) -> tuple[Any, Any]:
    import torch
    from transformers import AutoTokenizer, SiglipModel
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        model = SiglipModel.from_pretrained(folder, local_files_only=True, use_safetensors=True)
        tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
    except Exception as error:  # each of the libraries behind these has errors of its own
        _choice().unlink(missing_ok=True)  # so that the user is asked for another copy
        raise StudioError(
            f"{folder}: this copy of SigLIP 2 cannot be read, and may be incomplete: {error}"
        ) from error
    if torch.accelerator.is_available():
        model.to(torch.accelerator.current_accelerator(), torch.float16)
    elif torch.cpu.get_capabilities().get("avx512_bf16"):
        model.to(torch.bfloat16)  # much faster where the processor has it, and far slower where not
    return model.eval(), tokenizer
