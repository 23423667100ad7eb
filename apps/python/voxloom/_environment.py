"""The report of `voxloom env`, with Python's part."""

import json
import os
import platform
import subprocess
import sys
from typing import Any

from . import _native
from ._errors import Error
from ._installation import COMMAND, command_environment, packaged_plugin_folders
from ._session import chosen_options, temporary_selector

_PACKAGES = ("numpy", "pandas", "scipy", "simpleitk", "itk", "itk-core", "torch", "dask")
_PREFIXES = ("cupy", "distributed", "dask-", "nvidia-cuda-nvrtc", "ipykernel")


class Environment(dict[str, Any]):
    def __repr__(self) -> str:
        return _native.outline_text(json.dumps(self, ensure_ascii=False)).rstrip()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


def _python() -> dict[str, Any]:
    from importlib import metadata  # It is slow to import.

    packages: dict[str, str] = {}
    for package in metadata.distributions():
        name = (package.metadata["Name"] or "").lower().replace("_", "-")
        ships_plugins = any(entry.group == "voxloom.plugins" for entry in package.entry_points)
        if name in _PACKAGES or name.startswith(_PREFIXES) or ships_plugins:
            packages.setdefault(name, package.version)
    return {
        "version": f"{platform.python_implementation()} {platform.python_version()}",
        "executable": sys.executable,
        "package": os.path.dirname(__file__),
        "packages": dict(sorted(packages.items())),
    }


def env(*, self_test: bool = False) -> dict[str, Any]:
    """Describes the installation, the machine, the devices, the plugins and the settings.

    The result has the sections of `voxloom env --json`, and prints as the text for a bug report.
    Other processes gather it, so a driver or plugin that crashes or hangs does no harm here.
    `self_test` also checks each device against the CPU.
    """
    options = chosen_options()
    if selector := temporary_selector.get():
        options["device"] = selector
    words = [COMMAND, "env", "--json", *["--self-test"] * self_test]
    words += [f"--{key}={options[key]}" for key in options.keys() & {"device", "threading"}]
    words += [f"--{key}={options[key]}" for key in ("threads", "memory") if options.get(key)]
    folders = [*options.get("plugin_paths", ()), *packaged_plugin_folders()]
    words += [f"--plugin-path={folder}" for folder in folders]
    variables = command_environment(())
    configured = [key for key in ("cache_dir", "scratch_dir") if options.get(key)]
    variables |= {f"VOXLOOM_{key.upper()}": options[key] for key in configured}
    ended = subprocess.run(words, capture_output=True, env=variables, stdin=subprocess.DEVNULL)
    try:
        report = Environment(json.loads(ended.stdout))
    except ValueError:
        raise Error(f"{COMMAND} env failed: {ended.stderr.decode(errors='replace')}") from None
    for setting in report["settings"]:
        if setting["name"] in configured:
            setting["origin"] = "option"
    report["python"] = _python()
    return report
