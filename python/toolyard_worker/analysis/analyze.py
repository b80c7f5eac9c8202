"""Answers an analysis request."""

import sys
from collections.abc import Callable

from ..channel import Message, Reply, encode
from .candidates import find_candidates
from .environment import find_reads, to_variables
from .functions import describe_functions
from .imports import check_imports
from .names import check_names
from .program import Program
from .reach import Reach

# Room to walk any syntax tree that the compiler accepts.
RECURSION_LIMIT = 5000


def prepare(_: Message) -> Callable[[Message], Reply]:
    return _analyze


def _analyze(request: Message) -> Reply:
    files, dependency_files = request["files"], request["dependencyFiles"]
    program = Program(files, dependency_files)
    sys.setrecursionlimit(RECURSION_LIMIT)
    functions = [
        function
        for candidates in find_candidates(program)
        for function in describe_functions(program, candidates, request["maxDescriptionLength"])
    ]
    reads = find_reads(program, request.get("declaredEnvironment"))
    reach = Reach(program)
    for function in functions:
        # A tool neither needs nor is given the variables of its neighbours.
        reached = reach.of(function["name"].rpartition(".")[2])
        function["environment"] = to_variables(read for read in reads if reach.owner(read.node) in reached)
    file_names = [file["name"] for file in (*files, *dependency_files)]
    check_imports(program, file_names, request["packages"])
    check_names(program, file_names)
    alerts = sorted(program.alerts, key=lambda alert: (alert["file"], alert["line"]))
    return Reply(encode({"functions": functions, "environment": to_variables(reads), "alerts": alerts}))
