"""Answers an analysis request."""

import sys
from collections.abc import Callable

from ..channel import Message, encode
from .environment import find_environment
from .functions import describe_functions
from .imports import check_imports
from .program import Program

# Room to walk any syntax tree that the compiler accepts.
RECURSION_LIMIT = 5000


def prepare(_: Message) -> Callable[[Message], bytes]:
    return _analyze


def _analyze(request: Message) -> bytes:
    files, dependency_files = request["files"], request["dependencyFiles"]
    program = Program(files, dependency_files)
    sys.setrecursionlimit(RECURSION_LIMIT)
    functions = [
        function
        for source in program.sources
        if not source.is_dependency
        for function in describe_functions(program, source, request["maxDescriptionLength"])
    ]
    environment = find_environment(program, request.get("declaredEnvironment"))
    check_imports(program, [file["name"] for file in (*files, *dependency_files)], request["packages"])
    alerts = sorted(program.alerts, key=lambda alert: (alert["file"], alert["line"]))
    return encode({"functions": functions, "environment": environment, "alerts": alerts})
