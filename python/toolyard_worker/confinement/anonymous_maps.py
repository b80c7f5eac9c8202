"""Keeps `mmap.mmap(-1, size)` working, although it asks for shared memory, which seccomp forbids.

A confined worker has no other process to share memory with, so a private map behaves the same.
"""

import mmap
from typing import Any

ANONYMOUS = -1
SharedMap = mmap.mmap


class PrivateMap(SharedMap):
    def __new__(
        cls,
        fileno: int,
        length: int,
        flags: int = mmap.MAP_SHARED,
        prot: int = mmap.PROT_READ | mmap.PROT_WRITE,
        access: int = mmap.ACCESS_DEFAULT,
        *more: Any,
        **named: Any,
    ) -> "PrivateMap":
        if (fileno == ANONYMOUS or flags & mmap.MAP_ANONYMOUS) and access != mmap.ACCESS_COPY:
            flags = flags & ~mmap.MAP_SHARED | mmap.MAP_PRIVATE
            # Both of these would ask for shared memory again.
            if access in (mmap.ACCESS_READ, mmap.ACCESS_WRITE):
                prot = mmap.PROT_READ if access == mmap.ACCESS_READ else prot
                access = mmap.ACCESS_DEFAULT
        return super().__new__(cls, fileno, length, flags, prot, access, *more, **named)


def make_anonymous_maps_private() -> None:
    vars(mmap).update(mmap=PrivateMap)
