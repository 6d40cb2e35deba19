"""The one matrix in a MAT-file."""

import math
import zlib
from pathlib import Path

import numpy as np

from evolvebench.core.errors import InputError
from evolvebench.kernels.lanes import Array
from evolvebench.running.importing.cells import MAX_CELLS
from evolvebench.running.importing.spec import some

_NUMERIC = ("double", "single", "int", "uint")


def read_matlab(path: Path) -> Array:
    """Single numbers, text and other variables beside it are passed over."""
    from scipy.io import matlab

    try:
        shapes = {
            name: shape
            for name, shape, kind in matlab.whosmat(path)
            if kind.startswith(_NUMERIC) and len(shape) == 2 and math.prod(shape) > 1
        }
        small = [name for name, shape in shapes.items() if math.prod(shape) <= MAX_CELLS]
        read = matlab.loadmat(path, variable_names=small[:1])
    except (matlab.MatReadError, NotImplementedError, OSError, ValueError, TypeError, IndexError, zlib.error) as error:
        raise InputError(
            f"{path} cannot be read as a MAT-file. If it is text, rename it to {path.stem}.txt. "
            "Otherwise save it with -v7."
        ) from error
    if len(shapes) != 1:
        names = f" ({some(shapes)})" if shapes else ""
        raise InputError(f"{path} has {len(shapes):,} matrices of numbers{names}. Save that of the errors alone.")
    if not small:
        raise InputError(f"{path} is too large: the limit is {MAX_CELLS:,} cells.")
    matrix = read[small[0]]
    if np.iscomplexobj(matrix) or np.isneginf(matrix).any():
        raise InputError(f"{path} has complex numbers or -Inf, which cannot be errors.")
    return np.asarray(matrix, float)
