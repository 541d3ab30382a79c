"""`adequa open`: serves the project's page to a browser on this machine, until Ctrl+C."""

import logging
import socket
import webbrowser
from pathlib import Path
from threading import Thread

from werkzeug.serving import make_server

from adequa.errors import InputError
from adequa.page.gate import HOST, Gate


def open_page(directory: Path, port: int, browser: bool) -> int:
    if directory.exists() and not directory.is_dir():
        raise InputError(f"{directory}: this is a file. Name the project's folder.", key="--directory")
    try:
        socket.create_server((HOST, port)).close()  # on Windows the server itself would share a taken port
    except (OSError, OverflowError):
        raise InputError(f"Port {port} cannot be used. Leave out --port.", key="--port") from None
    gate = Gate()
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its line for each request would show the key
    server = make_server(HOST, port, gate, threaded=True)
    address = f"http://{HOST}:{server.port}"
    print(f"{address}/{gate.key}/")
    print("adequa's page is at this address. Leave this window open; Ctrl+C ends it.", flush=True)
    if browser:
        Thread(target=webbrowser.open, args=[f"{address}/{gate.ticket()}"], daemon=True).start()
    from adequa.page.app import make_app  # the browser starts while the libraries load

    gate.app = make_app(directory.resolve())
    server.serve_forever()
    return 0
