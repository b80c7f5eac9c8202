"""A script that prints where pip is and how the operator configured it.

It runs unconfined in the service's environment, and reads nothing of a tenant's.
"""

import glob
import importlib
import json
import os
import sys
import sysconfig


def main() -> None:
    # Debian's python3-pip-whl and CPython's ensurepip hold pip as a wheel, which is importable as it is.
    for folder in ("/usr/share/python-wheels", f"{sysconfig.get_path('stdlib')}/ensurepip/_bundled"):
        sys.path += glob.glob(f"{folder}/pip-*.whl")
    pip = importlib.import_module("pip")
    options, _ = importlib.import_module("pip._internal.commands").create_command("install").parse_args([])
    default = importlib.import_module("pip._internal.models.index").PyPI
    settings = {
        "path": os.path.dirname(pip.__path__[0]),
        "indexUrls": [options.index_url, *options.extra_index_urls],
        # The default index keeps its files on a second host.
        "fileUrls": [f"https://{default.file_storage_domain}"]
        if options.index_url == default.simple_url
        else [],
        "trustedHosts": options.trusted_hosts,
        "cert": options.cert or os.environ.get("REQUESTS_CA_BUNDLE"),
        "proxy": options.proxy or os.environ.get("HTTPS_PROXY") or os.environ.get("https_proxy"),
    }
    print(json.dumps(settings))


if __name__ == "__main__":
    main()
