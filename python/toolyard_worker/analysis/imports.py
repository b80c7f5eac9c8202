"""Checks that every import has something to import, and only one thing."""

import ast
import re
import sys
from collections.abc import Iterator

from .program import Program

# Import names that differ from their package's. The first package is the one to suggest.
PACKAGES = {
    "agents": "openai-agents",
    "attr": "attrs",
    "bs4": "beautifulsoup4 bs4",
    "bson": "pymongo bson",
    "Crypto": "pycryptodome",
    "cv2": "opencv-python-headless opencv-python",
    "dateutil": "python-dateutil",
    "dns": "dnspython",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "PyMuPDF",
    "github": "PyGithub",
    "googleapiclient": "google-api-python-client",
    "jose": "python-jose",
    "jwt": "PyJWT",
    "MySQLdb": "mysqlclient",
    "OpenSSL": "pyOpenSSL",
    "PIL": "Pillow",
    "pkg_resources": "setuptools",
    "pptx": "python-pptx",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "PyYAML",
}
# Packages that are commonly imported on the strength of another requirement.
BROUGHT_BY = {
    "botocore": "boto3",
    "certifi": "requests httpx",
    "langchain_core": "langchain langgraph",
    "mcp": "fastmcp openai-agents",
    "numpy": "pandas scipy scikit-learn",
    "pydantic": "fastmcp mcp langchain langchain-core openai openai-agents",
    "typing_extensions": "pydantic",
    "urllib3": "requests",
}


def check_imports(program: Program, files: list[str], requirements: list[str]) -> None:
    required = {_normalize(name) for name in requirements}
    local = {_top_name(file) for file in files if file.endswith(".py")}
    for source in program.sources:
        if source.is_dependency:
            continue
        for name, line in _needed_imports(source.tree):
            if name not in local and name not in sys.stdlib_module_names and not _is_provided(name, required):
                package = PACKAGES.get(name, name).split()[0]
                message = (
                    f"{name} is imported, but no requirement provides it. Add {package} to the requirements"
                )
                program.alert("missing_requirement", message, source.file, line)
    _check_conflicts(program, files, required)


def _check_conflicts(program: Program, files: list[str], required: set[str]) -> None:
    seen: set[str] = set()
    for file in files:
        name = _top_name(file)
        if file in seen:
            program.alert("import_conflict", f"More than one module provides {file}", file, 1)
        elif file.endswith(".py") and name in sys.stdlib_module_names:
            program.alert(
                "import_conflict", f"`import {name}` gives the standard library, not {file}", file, 1
            )
        elif file.endswith(".py") and _packages_of(name) & required:
            program.alert("import_conflict", f"{file} hides the required package {name}", file, 1)
        seen.add(file)


def _needed_imports(tree: ast.AST) -> Iterator[tuple[str, int]]:
    for node in needed_statements(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name.partition(".")[0], node.lineno) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0], node.lineno


def needed_statements(node: ast.AST) -> Iterator[ast.AST]:
    """Leaves out what only type checkers import, and what the code is ready to do without."""
    yield node
    optional = vars(node)["body"] if _is_optional_block(node) else []
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr) and child not in optional:
            yield from needed_statements(child)


def _is_optional_block(node: ast.AST) -> bool:
    if isinstance(node, ast.Try):
        caught = " ".join(ast.unparse(handler.type) for handler in node.handlers if handler.type)
        return "ImportError" in caught or "ModuleNotFoundError" in caught
    return (
        isinstance(node, ast.If)
        and isinstance(node.test, ast.Name | ast.Attribute)
        and (ast.unparse(node.test).endswith("TYPE_CHECKING"))
    )


def _is_provided(name: str, required: set[str]) -> bool:
    if (_packages_of(name) | set(BROUGHT_BY.get(name, "").split())) & required:
        return True
    # As `google-cloud-storage` provides `google`, and `python-slugify` provides `slugify`.
    plain = _normalize(name)
    return any(r.startswith(f"{plain}-") or r in (f"python-{plain}", f"py{plain}") for r in required)


def _packages_of(name: str) -> set[str]:
    return {_normalize(package) for package in PACKAGES.get(name, name).split()}


def _top_name(file: str) -> str:
    return file.partition("/")[0].removesuffix(".py")


def _normalize(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()
