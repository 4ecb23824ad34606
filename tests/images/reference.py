"""Images as chapter 8 of the OpenCL 1.2 specification defines them, in NumPy."""

import itertools
from dataclasses import dataclass

import numpy as np

# The colours that each channel gives, in the order of memory.
ORDERS = {
    0x10B0: "r", 0x10B1: "a", 0x10B2: "r g", 0x10B3: "r a", 0x10B4: "r g b", 0x10B5: "r g b a",
    0x10B6: "b g r a", 0x10B7: "a r g b", 0x10B8: "rgba", 0x10B9: "rgb", 0x10BD: "r",
    0x10C1: "r g b a", 0x10C2: "b g r a", 0x10C3: "a b g r",
}
R, RG, RGBA, BGRA, DEPTH, SRGBA, SBGRA = 0x10B0, 0x10B2, 0x10B5, 0x10B6, 0x10BD, 0x10C1, 0x10C2

# How each type is stored, and the suffix of the functions for it.
TYPES = {
    0x10D0: ("i1", "f"), 0x10D1: ("i2", "f"), 0x10D2: ("u1", "f"), 0x10D3: ("u2", "f"),
    0x10D4: ("u2", "f"), 0x10D5: ("u2", "f"), 0x10D6: ("u4", "f"),
    0x10D7: ("i1", "i"), 0x10D8: ("i2", "i"), 0x10D9: ("i4", "i"),
    0x10DA: ("u1", "ui"), 0x10DB: ("u2", "ui"), 0x10DC: ("u4", "ui"),
    0x10DD: ("f2", "f"), 0x10DE: ("f4", "f"),
}
SNORM16, UNORM8, UNORM16, INT8, UINT16, UINT32, HALF, FLOAT = (
    0x10D1, 0x10D2, 0x10D3, 0x10D7, 0x10DB, 0x10DC, 0x10DD, 0x10DE)
# The first bit and the greatest value of red, green and blue.
PACKED = {0x10D4: ([11, 5, 0], [31, 63, 31]), 0x10D5: ([10, 5, 0], [31, 31, 31]),
          0x10D6: ([20, 10, 0], [1023, 1023, 1023])}


@dataclass(frozen=True)
class Format:
    order: int
    type: int

    @property
    def channels(self):
        return [["rgba".index(colour) for colour in each] for each in ORDERS[self.order].split()]

    @property
    def storage(self):
        return np.dtype(TYPES[self.type][0])

    @property
    def suffix(self):
        return TYPES[self.type][1]

    @property
    def elements(self):
        return 1 if self.type in PACKED else len(self.channels)

    @property
    def is_srgb(self):
        return self.order in (SRGBA, SBGRA)

    @property
    def border(self):
        return np.array([0, 0, 0, not any(3 in colours for colours in self.channels)], float)

    def decode(self, stored):
        """From [..., elements] to [..., 4] doubles."""
        values = stored.astype(float)
        if self.type in PACKED:
            shifts, masks = PACKED[self.type]
            values = (stored >> shifts & masks) / masks
        elif self.suffix == "f" and self.storage.kind != "f":
            values = np.maximum(values / np.iinfo(self.storage).max, -1)
        colours = np.zeros((*stored.shape[:-1], 4)) + [0, 0, 0, 1]
        for channel, places in enumerate(self.channels):
            colours[..., places] = values[..., [channel]]
        if self.is_srgb:
            rgb = colours[..., :3]
            rgb[:] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
        return colours

    def encode(self, colours):
        """From [..., 4] floats or integers to [..., elements]."""
        values = colours[..., [places[0] for places in self.channels]]
        if self.storage.kind == "f":
            return values.astype(self.storage)
        if self.type in PACKED:
            shifts, masks = PACKED[self.type]
            fields = np.rint(np.nan_to_num(values).clip(0, 1) * np.float32(masks)).astype(int)
            return (fields << shifts).sum(-1, keepdims=True).astype(self.storage)
        limits = np.iinfo(self.storage)
        if self.suffix == "f":
            values = np.rint(np.nan_to_num(values) * np.float32(limits.max))
        return values.astype(float).clip(limits.min, limits.max).astype(self.storage)


@dataclass(frozen=True)
class Sampler:
    normalised: bool = False
    addressing: str = "CLAMP_TO_EDGE"
    filter: str = "NEAREST"


def taps(at, size, sampler):
    """The (indices, weights) of the pixels that coordinates along one axis fall on."""
    if sampler.addressing == "REPEAT":
        at = at - np.floor(at)
    elif sampler.addressing == "MIRRORED_REPEAT":
        at = np.abs(at - 2 * np.rint(at / 2))
    if sampler.normalised:
        at = at * np.float32(size)
    if sampler.filter == "NEAREST":
        found = [(np.floor(at), np.ones(len(at)))]
    else:
        low, fraction = np.divmod(at - np.float32(0.5), 1)
        found = [(low, 1.0 - fraction), (low + 1, fraction)]
    return [(index % size if sampler.addressing == "REPEAT" else index, weight)
            for index, weight in found]


def sample(colours, border, sampler, places, layers):
    """`colours` is [layer, x, y, z, 4], less any axis that `places` lacks."""
    sizes = colours.shape[1:-1]
    layers = np.rint(layers).clip(0, len(colours) - 1).astype(int)
    total = 0
    for corner in itertools.product(*(taps(at, size, sampler) for at, size in zip(places, sizes))):
        indices, weights = zip(*corner)
        edges = [index.clip(0, size - 1).astype(int) for index, size in zip(indices, sizes)]
        found = colours[(layers, *edges)]
        if sampler.addressing == "CLAMP":
            found[np.not_equal(edges, indices).any(0)] = border
        total = total + found * np.prod(weights, 0)[:, None]
    return total
