"""Has a stage's script run by a process that has the libraries loaded: see adequa.pipeline.warm_start."""

import json
import os
import socket
import sys

address, *script = sys.argv[1:]
with socket.socket(socket.AF_UNIX) as server:
    if server.connect_ex("\0" + address):  # it is gone
        os.execv(sys.executable, [sys.executable, "-P", *script])
    socket.send_fds(server, [b" "], [1, 2])
    server.sendall(json.dumps([os.path.realpath("."), dict(os.environ), script]).encode())
    server.shutdown(socket.SHUT_WR)
    sys.exit(server.recv(4) != b"done")
