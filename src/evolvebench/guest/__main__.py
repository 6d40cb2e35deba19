"""Run by another interpreter as a script. It imports this folder alone, under a name that nothing else has."""

import importlib
import os
import sys
from types import ModuleType

if __name__ == "__main__":
    package = sys.modules["_evolvebench_guest"] = ModuleType("_evolvebench_guest")
    package.__path__ = [os.path.dirname(os.path.realpath(__file__))]
    sys.path[:] = [*(folder for folder in sys.path if os.path.realpath(folder) not in package.__path__), os.getcwd()]
    importlib.import_module("_evolvebench_guest.serving").main()
