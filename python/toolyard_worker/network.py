"""Makes `socket` reach TCP servers through the service, whose guard checks each destination.

This is for compatibility: the kernel is what forbids other connections. A worker may accept but not
connect, so it asks over the channel and the service calls back on a Unix socket, which it relays.
The relay's first byte says whether the destination answered; if not, the reason follows as JSON.
"""

import contextlib
import errno
import functools
import json
import os
import socket
import threading
from collections.abc import Callable, Iterable
from typing import Any, BinaryIO

from .channel import Channel, Message

CONNECTED = b"+"
INTERNET = (socket.AF_INET, socket.AF_INET6)
UNKNOWN_ADDRESS = ("0.0.0.0", 0)

_PlainSocket = socket.socket
_be_called_back: Callable[[Message], socket.socket]
# By descriptor, because `ssl` moves a descriptor to a new object. None means not yet connected.
_peers: dict[int, tuple[str, int] | None] = {}


class EgressBlockedError(ConnectionError):
    """The outbound guard refused the destination."""


class RelayedSocket(_PlainSocket):
    """Looks like a TCP socket, and is a Unix one."""

    def __init__(self, family: int = -1, type: int = -1, proto: int = -1, fileno: int | None = None) -> None:
        if fileno is None:
            family = socket.AF_INET if family == -1 else family
            type = socket.SOCK_STREAM if type == -1 else type
            if family not in INTERNET or type & 0xF != socket.SOCK_STREAM:
                raise PermissionError(errno.EPERM, "Tools can open only TCP connections")
            placeholder, other_end = socket.socketpair()
            other_end.close()
            fileno, proto = placeholder.detach(), max(proto, 0)
            _peers[fileno] = None
        super().__init__(family, type, proto, fileno)

    def connect(self, address: Any) -> None:
        with _open_relay(*address[:2]) as relay:
            relay.settimeout(self.gettimeout() or None)
            self.adopt(relay, relay.recv(1), address)

    def connect_ex(self, address: Any) -> int:
        try:
            RelayedSocket.connect(self, address)
        except OSError as error:
            return error.errno or errno.EHOSTUNREACH
        return 0

    def adopt(self, relay: socket.socket, status: bytes, address: Any) -> None:
        if status != CONNECTED:
            raise _read_failure(relay)
        os.dup2(relay.fileno(), self.fileno(), inheritable=False)
        self.settimeout(self.gettimeout())  # The blocking mode came along with the descriptor.
        _peers[self.fileno()] = (address[0], address[1])

    def getpeername(self) -> Any:
        if self.family not in INTERNET:
            return super().getpeername()
        peer = _peers.get(self.fileno(), UNKNOWN_ADDRESS)
        if peer is None:
            raise OSError(errno.ENOTCONN, os.strerror(errno.ENOTCONN))
        return peer

    def getsockname(self) -> Any:
        return UNKNOWN_ADDRESS if self.family in INTERNET else super().getsockname()

    def setsockopt(self, level: int, *option: Any) -> None:
        if level == socket.SOL_SOCKET:
            super().setsockopt(level, *option)

    def sendmsg(self, buffers: Iterable[Any], *_: Any) -> int:
        # The system call is denied, since it can also pass descriptors.
        return self.send(b"".join(buffers))


def _read_failure(relay: socket.socket) -> OSError:
    relay.setblocking(True)
    with relay.makefile("rb") as reader:
        failure = json.loads(
            reader.read1() or '{"code": "ECONNRESET", "message": "The connection was closed"}'
        )
    code, message = failure["code"], failure["message"]
    if code == "egress_blocked":
        return EgressBlockedError(message)
    if code in ("ENOTFOUND", "EAI_AGAIN"):
        return socket.gaierror(socket.EAI_NONAME, message)
    return OSError(getattr(errno, code, errno.EHOSTUNREACH), message)


def _getaddrinfo(host: str | bytes | None, port: str | bytes | int | None, *_: Any, **__: Any) -> list[Any]:
    """Leaves the name as it is: the guard resolves it, and checks the answer."""
    name = host.decode() if isinstance(host, bytes) else host or "localhost"
    return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (name, int(port or 0)))]


def route_through_service(channel: Channel, socket_path: str) -> None:
    global _be_called_back
    listener = _PlainSocket(socket.AF_UNIX)
    listener.bind(socket_path)
    listener.listen()
    asking = threading.Lock()

    def be_called_back(message: Message) -> socket.socket:
        with asking:
            channel.send(message)
            return listener.accept()[0]

    _be_called_back = be_called_back


def _open_relay(host: str, port: int) -> socket.socket:
    if not (isinstance(host, str) and isinstance(port, int) and 0 < port < 65536 and 0 < len(host) < 256):
        raise OSError(errno.EINVAL, f"Cannot connect to {host!r}, port {port!r}")
    return _be_called_back({"type": "dial", "host": host, "port": port})


def ask_service(topic: str, question: bytes) -> BinaryIO:
    """Returns the answer, to read and close. Raises `OSError` if the service refuses."""
    with _be_called_back({"type": topic}) as relay:
        # The tool may have set a default timeout for its own sockets.
        relay.setblocking(True)
        # The service may refuse before it has read all, and then its reason says more than this error would.
        with contextlib.suppress(OSError):
            relay.sendall(question)
            relay.shutdown(socket.SHUT_WR)
        if relay.recv(1) != CONNECTED:
            raise _read_failure(relay)
        return relay.makefile("rb")


def replace_sockets() -> None:
    vars(socket).update(socket=RelayedSocket, getaddrinfo=_getaddrinfo, gethostbyname=lambda host: host)


@functools.cache
def adapt_asyncio() -> None:
    """Lets an event loop run on while it connects. Separate, because importing asyncio is slow."""
    from asyncio.selector_events import BaseSelectorEventLoop

    async def sock_connect(loop: BaseSelectorEventLoop, sock: RelayedSocket, address: Any) -> None:
        with _open_relay(*address[:2]) as relay:
            relay.setblocking(False)
            sock.adopt(relay, await loop.sock_recv(relay, 1), address)

    BaseSelectorEventLoop.sock_connect = sock_connect  # type: ignore[method-assign, assignment]
