"""Compile every kernel before the tests' workers start, since they would wait on one another."""

import importlib
import pkgutil

import platform_env
from platform_env.sim.jit.ahead import compile_ahead
from platform_env.sim.jit.kernel import Kernel

COMPILED_PARTS = ("sim", "generator", "solver", "expert", "agents.oracle")


def all_kernels():
    for part in COMPILED_PARTS:
        package = importlib.import_module(f"{platform_env.__name__}.{part}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            values = vars(importlib.import_module(module.name)).values()
            yield from (value for value in values if isinstance(value, Kernel))


def precompile():
    compile_ahead(*all_kernels())
