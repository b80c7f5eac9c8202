"""Started as a script with `-I -S`, under which nothing but the standard library is importable."""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    from toolyard_worker.serve import serve

    sys.path.pop()
    serve()
