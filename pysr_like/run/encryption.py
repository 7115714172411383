"""TLS for the clusters that a fit starts, since whoever can connect to one can run code."""

import contextlib
import ssl
from collections.abc import Iterator
from typing import Any

from distributed import Security


class ClusterSecurity(Security):
    """Dask's, but one broken connection leaves the others whole."""

    def get_connection_args(self, role: str) -> dict[str, Any]:
        return _with_own_sockets(super().get_connection_args(role))

    def get_listen_args(self, role: str) -> dict[str, Any]:
        return _with_own_sockets(super().get_listen_args(role))


def _with_own_sockets(arguments: dict[str, Any]) -> dict[str, Any]:
    arguments["ssl_context"].sslsocket_class = _Socket
    return arguments


class _Socket(ssl.SSLSocket):
    """Python leaves a broken pipe among OpenSSL's errors, and then blames other sockets for it.

    See https://github.com/python/cpython/issues/148594.
    """

    def read(self, *arguments: Any, **keywords: Any) -> Any:
        with _errors_cleared():
            return super().read(*arguments, **keywords)

    def send(self, *arguments: Any, **keywords: Any) -> int:
        with _errors_cleared():
            return super().send(*arguments, **keywords)


@contextlib.contextmanager
def _errors_cleared() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if not isinstance(error, ssl.SSLError):
            # `ssl` has no call that clears them, but refusing a cipher does.
            with contextlib.suppress(ssl.SSLError):
                ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).set_ciphers("none")
        raise
