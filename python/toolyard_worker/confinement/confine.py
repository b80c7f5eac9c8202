"""Applies every restriction, for good. It must run while the process has a single thread."""

import functools
import os
import resource
import signal
import struct
import sys

from . import libc
from .anonymous_maps import make_anonymous_maps_private
from .landlock import restrict_files
from .seccomp import prepare_filter, restrict_system_calls

PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS = 1, 38
CAPABILITIES_V3 = 0x20080522
OPEN_FILES = 256

# Public data that the standard library and common packages read. Distributions differ in which exist.
SYSTEM_DATA = """
    /dev/urandom /dev/random /dev/zero /etc/ld.so.cache /etc/localtime /usr/share/zoneinfo /usr/lib/locale
    /etc/mime.types /etc/apache2/mime.types /etc/httpd/conf/mime.types /etc/os-release /etc/debian_version
    /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/pki/ca-trust /etc/pki/tls/openssl.cnf
    /etc/crypto-policies /etc/ca-certificates /usr/share/ca-certificates /usr/local/share/ca-certificates
"""


@functools.cache
def prepare_confinement() -> set[str]:
    """Does the part that is the same for every worker, and returns the system paths that all may read."""
    if sys.platform != "linux":
        raise RuntimeError(f"it needs Linux, and this is {sys.platform}")
    prepare_filter()
    return {*sys.path, *_libraries(), *SYSTEM_DATA.split()}


def confine(readable: list[str], scratch_dir: str, memory_bytes: int, file_bytes: int) -> None:
    system = [path for path in prepare_confinement() if os.path.exists(path)]
    libc.call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    restrict_files([*system, *readable], [scratch_dir, os.devnull])
    libc.call("capset", struct.pack("Ii", CAPABILITIES_V3, 0), bytes(24))
    # After capset, because a change of credentials may clear it.
    libc.call("prctl", PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    for kind, limit in (
        (resource.RLIMIT_AS, memory_bytes),
        (resource.RLIMIT_FSIZE, file_bytes),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(kind, (limit, limit))
    make_anonymous_maps_private()
    restrict_system_calls()


def _libraries() -> list[str]:
    """The C library's folder, and what the interpreter brought along.

    Not all of `<prefix>/lib`: a global npm install puts the service there.
    """
    with open("/proc/self/maps") as maps:
        mapped = {line.split(maxsplit=5)[-1].strip() for line in maps}
    c_library = [
        os.path.dirname(p) for p in mapped if os.path.basename(p).startswith(("libc.", "libc-", "ld-"))
    ]
    own = [entry.path for entry in os.scandir(f"{sys.base_prefix}/lib") if ".so" in entry.name]
    return [*c_library, *own, f"{sys.base_prefix}/ssl/cacert.pem"]
