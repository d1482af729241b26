"""A table of numbers inside the processor's JSON: int8, compressed, in base64, with one scale."""

import base64
import zlib
from typing import TypedDict

import numpy as np


class Packed(TypedDict):
    width: int
    scale: float
    int8: str


def pack(table: np.ndarray) -> Packed:
    scale = float(np.abs(table).max(initial=1e-6)) / 127
    rounded = (table / scale).round().astype(np.int8)
    return Packed(width=table.shape[1], scale=scale, int8=base64.b64encode(zlib.compress(rounded.tobytes())).decode())


def unpack(packed: Packed) -> np.ndarray:
    rounded = np.frombuffer(zlib.decompress(base64.b64decode(packed["int8"])), np.int8).reshape(-1, packed["width"])
    return rounded * np.float32(packed["scale"])
