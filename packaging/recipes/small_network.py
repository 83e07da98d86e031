"""The `fast` network: plain convolutions, which 8-bit arithmetic runs best."""

from torch import Tensor, nn

_LAYERS = (  # channels, kernel, stride
    (32, 5, 2),
    (64, 3, 2),
    (64, 3, 1),
    (128, 3, 2),
    (128, 3, 1),
    (256, 3, 2),
    (256, 3, 1),
    (768, 1, 1),
)


class SmallNetwork(nn.Module):
    """(batch, 64, 64) small ink from 0 to 4, to (batch, 256)."""

    dimensions = 256

    def __init__(self) -> None:
        super().__init__()
        self.layers, before = nn.Sequential(), 1
        for channels, kernel, stride in _LAYERS:
            convolution = nn.Conv2d(before, channels, kernel, stride, kernel // 2, bias=False)
            self.layers.extend([convolution, nn.BatchNorm2d(channels), nn.ReLU()])
            before = channels
        self.layers.extend([nn.AdaptiveAvgPool2d(1), nn.Conv2d(before, self.dimensions, 1)])
        self.layers.extend([nn.BatchNorm2d(self.dimensions), nn.Flatten()])

    def forward(self, ink: Tensor) -> Tensor:
        result: Tensor = self.layers(ink[:, None])
        return result
