import contextlib
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest

from pysr_like.run.encryption import ClusterSecurity


def connected(security, stack):
    near, far = socket.socketpair()
    listening = security.get_listen_args("scheduler")["ssl_context"]
    with ThreadPoolExecutor() as pool:
        served = pool.submit(listening.wrap_socket, near, server_side=True)
        client = security.get_connection_args("worker")["ssl_context"].wrap_socket(far)
    return stack.enter_context(served.result()), stack.enter_context(client)


def test_a_broken_pipe_leaves_other_connections_whole():
    security = ClusterSecurity.temporary()
    with contextlib.ExitStack() as stack:
        (broken, gone), (whole, peer) = connected(security, stack), connected(security, stack)
        gone.close()
        with pytest.raises(OSError):
            broken.send(b"step")
        whole.setblocking(False)
        with pytest.raises(ssl.SSLWantReadError):
            whole.recv_into(bytearray(4))
        peer.send(b"done")
        assert whole.recv(4) == b"done"
