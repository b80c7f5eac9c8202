"""Limits this process to the system calls that computing, files, threads and relayed sockets need."""

import ctypes
import errno
import fcntl
import functools
import mmap
import os
import socket
import termios
from collections.abc import Iterator

ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close dup dup2 dup3
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir rename renameat renameat2 unlink unlinkat rmdir
    ftruncate fsync fdatasync flock fadvise64 sendfile
    brk munmap mremap mprotect madvise msync mincore membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    restart_syscall alarm setitimer getitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit
    getpid getppid gettid getuid geteuid getgid getegid getgroups uname sysinfo getrandom
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    pipe pipe2 eventfd eventfd2
    accept accept4 recvfrom recvmsg sendto shutdown getsockname getpeername getsockopt setsockopt
"""

# Other calls fail with EPERM. These answers make libraries carry on or take another way.
ANSWERS = {
    # Landlock does not cover modes and times, and pip and shutil insist on setting them.
    0: "chmod fchmod fchmodat fchmodat2 utime utimes utimensat futimesat",
    # A filter cannot see the flags of clone3 and openat2.
    errno.ENOSYS: "clone3 openat2 copy_file_range close_range",
    errno.EOPNOTSUPP: "fallocate listxattr llistxattr flistxattr getxattr lgetxattr fgetxattr",
}

ALLOW, FAIL_WITH, KILL_PROCESS = 0x7FFF0000, 0x00050000, 0x80000000
MASKED_EQUAL = 7
UNKNOWN_CALL = -1
INT, POINTER = 2**32 - 1, 2**64 - 1
# CLONE_VM, CLONE_FILES and CLONE_THREAD: a thread whose memory and open files the service can measure.
THREAD = 0x100 | 0x400 | 0x10000
SHARED_ANONYMOUS = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS

# The argument's position, a mask, and the value that the masked argument must have.
Condition = tuple[int, int, int]


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    )


def _conditionally_allowed() -> Iterator[tuple[str, list[Condition]]]:
    yield "clone", [(0, THREAD, THREAD)]
    for kind in (0, mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
        yield "mmap", [(3, SHARED_ANONYMOUS, kind)]
    yield "prlimit64", [(0, INT, 0), (2, POINTER, 0)]
    # A datagram pair could send to any named socket.
    yield "socketpair", [(0, INT, socket.AF_UNIX), (1, 0xF, socket.SOCK_STREAM)]
    # The service must be able to measure and remove every folder.
    yield "mkdir", [(1, 0o700, 0o700)]
    yield "mkdirat", [(2, 0o700, 0o700)]
    yield "umask", [(0, 0o700, 0)]
    # Before its third version, Landlock lets O_RDONLY | O_TRUNC empty a read-only file.
    for name, flags in (("open", 1), ("openat", 2)):
        yield name, [(flags, os.O_TRUNC, 0)]
        yield name, [(flags, os.O_ACCMODE, os.O_WRONLY)]
        yield name, [(flags, os.O_ACCMODE, os.O_RDWR)]
    # Not F_SETOWN, which sends signals to other processes.
    for command in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK", "SETLKW"):
        yield "fcntl", [(1, INT, getattr(fcntl, f"F_{command}"))]
    for request in ("FIONBIO", "FIONREAD", "FIOCLEX", "FIONCLEX", "TCGETS", "TIOCGWINSZ"):
        yield "ioctl", [(1, INT, getattr(termios, request))]


class _Filter:
    def __init__(self) -> None:
        self._library = ctypes.CDLL("libseccomp.so.2")
        self._library.seccomp_init.restype = ctypes.c_void_p
        self._context = ctypes.c_void_p(self._library.seccomp_init(FAIL_WITH | errno.EPERM))

    def add(self, action: int, name: str, conditions: list[Condition]) -> None:
        number = self._library.seccomp_syscall_resolve_name(name.encode())
        if number == UNKNOWN_CALL:  # Newer than this libseccomp, so it stays denied.
            return
        comparisons = [_Comparison(position, MASKED_EQUAL, *test) for position, *test in conditions]
        array = (_Comparison * len(comparisons))(*comparisons)
        result = self._library.seccomp_rule_add_array(self._context, action, number, len(array), array)
        _check(result, f"rule for {name}")

    def load(self) -> None:
        _check(self._library.seccomp_load(self._context), "filter")


@functools.cache
def prepare_filter() -> _Filter:
    """The rules that do not depend on which process they are for."""
    rules = _Filter()
    for name in ALLOWED.split():
        rules.add(ALLOW, name, [])
    for name, conditions in _conditionally_allowed():
        rules.add(ALLOW, name, conditions)
    for code, names in ANSWERS.items():
        for name in names.split():
            rules.add(FAIL_WITH | code, name, [])
    # Shared anonymous memory stays whole while one page of it is mapped, so the memory limit cannot count it.
    # The worker is ended, since code that ignored an error here would crash without saying why.
    rules.add(KILL_PROCESS, "mmap", [(3, SHARED_ANONYMOUS, SHARED_ANONYMOUS)])
    return rules


def restrict_system_calls() -> None:
    rules = prepare_filter()
    for name in ("kill", "tgkill"):
        rules.add(ALLOW, name, [(0, INT, os.getpid())])
    rules.load()


def _check(result: int, what: str) -> None:
    if result < 0:
        raise RuntimeError(f"the seccomp {what} was refused ({os.strerror(-result)})")
