"""Runs pip inside this process. It cannot start another, so no package's build script can run."""

import compileall
import importlib
import importlib.metadata
import os
import py_compile
import sys
import warnings
from collections.abc import Callable

from .channel import Message, Reply, encode


def prepare(_: Message) -> Callable[[Message], Reply]:
    return _install


def _install(request: Message) -> Reply:
    target = request["target"]
    os.environ.update(PIP_CONFIG_FILE=os.devnull, PIP_ROOT_USER_ACTION="ignore")
    sys.path.append(request["pipPath"])
    _hide_host_details()
    pip = importlib.import_module("pip._internal.cli.main")
    if pip.main(["install", "--target", target, *request["arguments"]]) != 0:
        return Reply(encode({"packages": None}))

    os.makedirs(target, exist_ok=True)  # Markers may have ruled out every requirement.
    installed = list(importlib.metadata.distributions(path=[target]))
    for package in installed:
        if package.read_text("direct_url.json"):
            print(f"ERROR: {package.name} is required by URL, and only packages from the index can be locked")
            return Reply(encode({"packages": None}))
    _compile(target)
    return Reply(encode({"packages": {package.name: package.version for package in installed}}))


def _hide_host_details() -> None:
    """For its User-Agent header, pip would read files in /etc and start programs, and fail on both."""
    session = importlib.import_module("pip._internal.network.session")
    vars(session)["user_agent"] = lambda: f"pip/{sys.modules['pip'].__version__}"


def _compile(target: str) -> None:
    """Workers cannot write bytecode. It is unchecked because file times change when the folder moves."""
    warnings.simplefilter("ignore")
    compileall.compile_dir(target, quiet=2, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
