"""Lets in only the user's own browser. The key is part of each path, as a cookie would reach other ports."""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.utils import redirect
from werkzeug.wrappers import Request, Response

HOST = "127.0.0.1"
REFUSAL = (
    "This is not the address of adequa's page, which is new at each start. Copy the whole address from the "
    "window in which adequa runs, and paste it into the browser's address bar. Your studies are saved."
)


class Gate:
    """Stands before the application, which sees its paths without the key."""

    app: WSGIApplication  # set before the first request is answered

    def __init__(self) -> None:
        self.key = secrets.token_urlsafe(16)
        self._tickets: dict[str, bool] = {}

    def ticket(self) -> str:
        """A path that leads to the key once. Other users can read the command that starts a browser."""
        self._tickets[ticket := secrets.token_urlsafe(16)] = True
        return ticket

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        key, slash, path = environ["PATH_INFO"].removeprefix("/").partition("/")
        if _is_from_here(Request(environ), path):
            if secrets.compare_digest(key.encode(), self.key.encode()):
                return self.app(
                    environ | {"SCRIPT_NAME": f"/{key}", "PATH_INFO": slash + path}, start_response
                )
            if self._tickets.pop(key, False):
                return redirect(f"/{self.key}/")(environ, start_response)
        return Response(REFUSAL, 403)(environ, start_response)


def _is_from_here(request: Request, path: str) -> bool:
    headers, port = request.headers, request.environ["SERVER_PORT"]
    host = headers.get("Host", "")
    # A report has no origin, so to the browser its links to its own files come from another site.
    is_report_link = path.startswith("reports/") and headers.get("Sec-Fetch-Dest") == "document"
    return (
        host in (f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost"))
        and headers.get("Origin") in (None, f"http://{host}")
        and (headers.get("Sec-Fetch-Site") in (None, "none", "same-origin") or is_report_link)
    )
