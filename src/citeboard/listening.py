"""The socket that a server listens on."""

import errno
import os
import socket
from ipaddress import IPv4Address

from citeboard.records.errors import Error

LOOPBACK = "127.0.0.1"


def listening(port: int, *others: int, host: str = LOOPBACK) -> socket.socket:
    """On the first of the ports that can be had. 0 is any that is free."""
    try:
        listener = socket.create_server((str(IPv4Address(host)), port), backlog=256)
    except ValueError:
        raise Error(f"--listen cannot be {host!r}. Give an IPv4 address, such as 0.0.0.0.") from None
    except OSError as failure:
        if failure.errno == errno.EADDRNOTAVAIL:
            raise Error(f"{host} is not an address of this machine. Name another with --listen.") from failure
        if others:
            return listening(*others, host=host)
        why = os.strerror(failure.errno or 0).lower()
        raise Error(f"Port {port} cannot be used ({why}). Name another with --port, or 0 for any.") from failure
    # Or a reply's body waits 40 ms for its headers to be acknowledged. Connections inherit it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
