"""Pickles and torch checkpoints, read without running any code that they name."""

import argparse
import pickle
import re
from pathlib import Path
from typing import Any

_NUMPY_BUILDERS = {"_reconstruct", "scalar", "_frombuffer"}
_ALLOWED = {
    ("numpy", "ndarray"),
    ("numpy", "dtype"),
    ("_codecs", "encode"),  # how protocol 2 stores bytes
    ("collections", "OrderedDict"),
    *(("numpy._core.multiarray", name) for name in _NUMPY_BUILDERS),
    ("numpy._core.numeric", "_frombuffer"),
}


class _Refused(Exception):
    pass


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> object:
        module = module.replace("numpy.core.", "numpy._core.")  # NumPy 1 wrote the former
        if (module, name) not in _ALLOWED:
            raise _Refused(f"{module}.{name}")
        return super().find_class(module, name)


def read_pickle(path: Path) -> Any:
    """Plain containers, numbers, strings and NumPy arrays."""
    _require(path)
    with path.open("rb") as file:
        try:
            return _DataUnpickler(file).load()
        except _Refused as refused:
            raise _runs_code(path, str(refused)) from None
        except Exception as error:  # a damaged pickle can raise any kind
            raise ValueError(f"{path}: this is not a whole pickle ({type(error).__name__}). Copy it again.") from None


def read_checkpoint(path: Path) -> Any:
    """Tensors and plain data, from `torch.save` or safetensors."""
    _require(path)
    import torch
    from safetensors.torch import load_file

    try:
        if path.suffix == ".safetensors":
            return load_file(path)
        with torch.serialization.safe_globals([argparse.Namespace]):
            return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:
        if named := re.search(r"GLOBAL (\S+)", str(error)):
            raise _runs_code(path, named[1]) from None
        raise ValueError(f"{path}: this is not a whole checkpoint ({type(error).__name__}). Copy it again.") from None


def _require(path: Path) -> None:
    if not path.is_file():
        raise FileNotFoundError(f"{path}: there is no such file. Check the path.")


def _runs_code(path: Path, name: str) -> ValueError:
    return ValueError(f"{path}: the file would run code ({name}), so it is refused. Get it from its authors again.")
