"""Started as a script with `-I -S`, under which nothing but the standard library is importable."""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    from toolyard_worker.fork_server import ForkServer
    from toolyard_worker.serve import preload, serve

    sys.path.pop()
    server = ForkServer(socket_path=sys.argv.pop())
    preload()
    # This call returns only in a new worker.
    fork_server_pid = server.run()
    serve(fork_server_pid)
