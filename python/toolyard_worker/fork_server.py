"""Makes workers by forking, which is many times cheaper than starting an interpreter.

Every worker inherits this process's memory, so it is told nothing but numbers: no code, path or value
of a tenant's. The service sends lines of `<worker id> FORK` or `<worker id> <signal name>`, and gets
`<worker id> <how it ended>` back.
"""

import _socket
import contextlib
import gc
import os
import select
import signal
from typing import NoReturn

from .channel import DESCRIPTOR


class ForkServer:
    def __init__(self, socket_path: str) -> None:
        self._socket_path = socket_path
        self._pid = os.getpid()
        # The workers that are not yet reaped, so none of these pids can have gone to another process.
        self._pids: dict[str, int] = {}
        self._unread = b""
        # Whatever started the service may have left descriptors open, which every worker would then share.
        os.closerange(DESCRIPTOR + 1, max(map(int, os.listdir("/dev/fd"))) + 1)
        self._wake_reader, self._wake_writer = os.pipe()

    def run(self) -> int:
        """Serves until the service goes. In each new worker, once connected, it returns the server's pid."""
        os.set_blocking(self._wake_writer, False)
        signal.set_wakeup_fd(self._wake_writer, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        # A worker's garbage collector would otherwise write to every inherited object, and so copy it.
        gc.freeze()
        while True:
            readable, _, _ = select.select([DESCRIPTOR, self._wake_reader], [], [])
            if self._wake_reader in readable:
                os.read(self._wake_reader, 4096)
                self._reap()
            for worker_id, command in self._read_commands() if DESCRIPTOR in readable else []:
                if command != "FORK":
                    self._signal(worker_id, signal.Signals[command])
                elif self._fork(worker_id):
                    self._become_worker(worker_id)
                    return self._pid

    def _read_commands(self) -> list[list[str]]:
        try:
            data = os.read(DESCRIPTOR, 65536)
        except OSError:
            data = b""
        if not data:
            self._shut_down()
        *lines, self._unread = (self._unread + data).split(b"\n")
        return [line.decode().split() for line in lines]

    def _fork(self, worker_id: str) -> bool:
        """Returns whether this is the new process."""
        try:
            pid = os.fork()
        except OSError as error:
            self._report(worker_id, str(error))
            return False
        if pid == 0:
            return True
        self._pids[worker_id] = pid
        # A signal goes to the worker's group, so that it also reaches what unconfined code has started.
        with contextlib.suppress(OSError):
            os.setpgid(pid, pid)
        return False

    def _become_worker(self, worker_id: str) -> None:
        """Replaces every descriptor that leads to the fork server with a connection to the service."""
        os.setpgid(0, 0)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.set_wakeup_fd(-1)
        os.close(self._wake_reader)
        os.close(self._wake_writer)
        for role, descriptors in (("channel", [DESCRIPTOR]), ("printed", [1, 2])):
            connection = _socket.socket(_socket.AF_UNIX)
            connection.connect(self._socket_path)
            connection.sendall(f"{worker_id} {os.getpid()} {role}".encode())
            for descriptor in descriptors:
                os.dup2(connection.fileno(), descriptor)
            connection.close()

    def _signal(self, worker_id: str, number: int) -> None:
        if worker_id in self._pids:
            with contextlib.suppress(OSError):
                os.killpg(self._pids[worker_id], number)

    def _reap(self) -> None:
        while self._pids:
            pid, status = os.waitpid(-1, os.WNOHANG)
            if pid == 0:
                return
            worker_id = next(key for key, value in self._pids.items() if value == pid)
            # Unconfined code may have left children, which would hold the worker's connections open.
            self._signal(worker_id, signal.SIGKILL)
            del self._pids[worker_id]
            self._report(worker_id, _describe_end(status))

    def _report(self, worker_id: str, how: str) -> None:
        try:
            os.write(DESCRIPTOR, f"{worker_id} {how}\n".encode())
        except OSError:
            self._shut_down()

    def _shut_down(self) -> NoReturn:
        for worker_id in self._pids:
            self._signal(worker_id, signal.SIGKILL)
        for pid in self._pids.values():
            os.waitpid(pid, 0)
        os._exit(0)


def _describe_end(status: int) -> str:
    code = os.waitstatus_to_exitcode(status)
    if code >= 0:
        return f"exit code {code}"
    try:
        return signal.Signals(-code).name
    except ValueError:  # Real-time signals have no names.
        return f"signal {-code}"
