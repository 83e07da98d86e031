"""ConvNeXt-Pico (Liu et al. 2022) for ink, starting from timm's ImageNet weights."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

PRETRAINED = "timm/convnext_pico.d1_in1k"
WIDTHS = (64, 128, 256, 512)
DEPTHS = (2, 2, 6, 2)
_SKIPPED = 0.1  # the chance that training leaves out a block


def _channels_last(layer: nn.Module, x: Tensor) -> Tensor:
    """Apply a convolution to (batch, height, width, channels), the layout all else here wants."""
    result: Tensor = layer(x.permute(0, 3, 1, 2))
    return result.permute(0, 2, 3, 1)


class Norm(nn.LayerNorm):
    """A class of our own, as PyTorch's compiler passes over its built-in layers."""

    def forward(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, self.normalized_shape, self.weight, self.bias, 1e-6)


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv_dw = nn.Conv2d(width, width, 7, padding=3, groups=width)
        self.norm = nn.LayerNorm(width, eps=1e-6)
        self.fc1 = nn.Linear(width, 4 * width)
        self.fc2 = nn.Linear(4 * width, width)
        self.gamma = nn.Parameter(torch.ones(width))

    def forward(self, x: Tensor) -> Tensor:
        hidden = functional.gelu(self.fc1(self.norm(_channels_last(self.conv_dw, x))))
        weight, bias = self.fc2.weight * self.gamma[:, None], self.fc2.bias * self.gamma
        change = functional.linear(hidden, weight, bias)
        if self.training:
            change = change * functional.dropout(x.new_ones(len(x), 1, 1, 1), _SKIPPED)
        return x + change


class Stage(nn.Module):
    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        halve = [Norm(width // 2), nn.Conv2d(width // 2, width, 2, stride=2)]
        self.downsample = nn.ModuleList(halve if width > WIDTHS[0] else [])
        self.blocks = nn.Sequential(*(Block(width) for _ in range(depth)))

    def forward(self, x: Tensor) -> Tensor:
        if self.downsample:
            x = _channels_last(self.downsample[1], self.downsample[0](x))
        result: Tensor = self.blocks(x)
        return result


class ConvNeXt(nn.Module):
    """(batch, size, size) ink from 0 to 255, to (batch, 512)."""

    dimensions = WIDTHS[-1]

    def __init__(self) -> None:
        super().__init__()
        patches = nn.Conv2d(1, WIDTHS[0], 4, stride=4)
        self.stem = nn.ModuleList([patches, Norm(WIDTHS[0])])
        self.stages = nn.Sequential(*map(Stage, WIDTHS, DEPTHS))
        self.norm = nn.LayerNorm(WIDTHS[-1], eps=1e-6)

    def forward(self, ink: Tensor) -> Tensor:
        dark_on_light = (0.55 - ink[..., None] / 255) / 0.225  # as ImageNet's pictures are scaled
        x = self.stages(self.stem[1](_channels_last(self.stem[0], dark_on_light)))
        result: Tensor = self.norm(x.mean(dim=(1, 2)))
        return result


def pretrained() -> ConvNeXt:
    weights = {
        name.replace("mlp.", "").replace("head.", ""): value.squeeze() if "mlp" in name else value
        for name, value in load_file(hf_hub_download(PRETRAINED, "model.safetensors")).items()
        if not name.startswith("head.fc")
    }
    weights["stem.0.weight"] = weights["stem.0.weight"].sum(dim=1, keepdim=True)
    embedder = ConvNeXt()
    embedder.load_state_dict(weights)
    return embedder
