"""Limits the files that this process can open. See landlock(7)."""

import os
import struct

from . import libc

# These system calls have the same numbers on every architecture.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
QUERY_VERSION = 1
PATH_BENEATH = 1

WRITE_FILE, READ_FILE, READ_DIR = 1 << 1, 1 << 2, 1 << 3
REMOVE_DIR, REMOVE_FILE, MAKE_DIR, MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
REFER, TRUNCATE = 1 << 13, 1 << 14

READ = READ_FILE | READ_DIR
# Symbolic links, pipes and devices are left out: the service walks the scratch folder.
WRITE = WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | REFER | TRUNCATE
FILE_RIGHTS = READ_FILE | WRITE_FILE | TRUNCATE


def restrict_files(readable: list[str], writable: list[str]) -> None:
    handled = _known_rights()
    ruleset = libc.call("syscall", CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    for paths, rights in ((readable, READ), (writable, READ | WRITE)):
        for path in paths:
            _allow(ruleset, path, rights & handled)
    libc.call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _known_rights() -> int:
    try:
        version = libc.call("syscall", CREATE_RULESET, 0, 0, QUERY_VERSION)
    except OSError as error:
        raise RuntimeError(
            f"this kernel does not offer Landlock ({os.strerror(error.errno or 0)})"
        ) from error
    return (1 << {1: 13, 2: 14}.get(version, 15)) - 1


def _allow(ruleset: int, path: str, rights: int) -> None:
    if not os.path.isdir(path):
        rights &= FILE_RIGHTS
    descriptor = os.open(path, os.O_PATH)
    libc.call("syscall", ADD_RULE, ruleset, PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)
