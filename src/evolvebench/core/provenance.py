"""What a result was computed with."""

import platform
import sys
from importlib.metadata import version

from evolvebench import __version__

_PACKAGES = ("numpy", "numba", "scipy", "deap", "ioh", "optproblems", "cma", "modcma", "nevergrad", "pymoo")


def versions() -> dict[str, str]:
    """Python, this package, and those of the libraries that affect results which are loaded."""
    loaded = {name: version(name) for name in _PACKAGES if name in sys.modules}
    return {"python": platform.python_version(), "evolvebench": __version__, **loaded}


def hardware() -> str:
    from llvmlite.binding import get_host_cpu_name

    return f"{platform.system()} {platform.machine()} {get_host_cpu_name()}"
