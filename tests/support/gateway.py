"""Stands before a Temporal server on loopback as a real cluster's front does: TLS, a client certificate, an API key."""

import asyncio
import ssl
import threading
from contextlib import closing, suppress

import trustme
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.events import RequestReceived

_UNAUTHENTICATED = [(":status", "200"), ("content-type", "application/grpc"), ("grpc-status", "16")]


class Gateway:
    """A connection is let through if its first request has the key."""

    def __init__(self, temporal, key, folder):
        self._temporal, self._key = temporal.split(":"), key
        authority, self._context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("localhost").configure_cert(self._context)
        authority.configure_trust(self._context)
        self._context.verify_mode = ssl.CERT_REQUIRED
        self._context.set_alpn_protocols(["h2"])
        client = authority.issue_cert("worker.test")
        files = {
            "SERVER_CA_CERT": authority.cert_pem,
            "CLIENT_CERT": client.cert_chain_pems[0],
            "CLIENT_KEY": client.private_key_pem,
        }
        self.environment = {"TEMPORAL_API_KEY": key, "TEMPORAL_TLS_SERVER_NAME": "localhost"}
        for name, pem in files.items():
            pem.write_to_path(folder / name)
            self.environment[f"TEMPORAL_TLS_{name}_PATH"] = str(folder / name)

    def __enter__(self):
        async def serve():
            self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
            server = await asyncio.start_server(self._admit, "127.0.0.1", 0, ssl=self._context)
            self.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
            listening.set()
            with closing(server):
                await self._closing.wait()

        listening = threading.Event()
        threading.Thread(target=asyncio.run, args=(serve(),), daemon=True).start()
        listening.wait()
        return self

    def __exit__(self, *failure):
        self._loop.call_soon_threadsafe(self._closing.set)

    async def _admit(self, reader, writer):
        http, heard, is_refused = H2Connection(H2Configuration(client_side=False)), b"", False
        http.initiate_connection()
        with closing(writer), suppress(OSError, asyncio.CancelledError):
            while data := await reader.read(65536):
                heard += data
                for request in (one for one in http.receive_data(data) if isinstance(one, RequestReceived)):
                    if not is_refused and dict(request.headers).get(b"authorization") == f"Bearer {self._key}".encode():
                        replies, requests = await asyncio.open_connection(*self._temporal)
                        requests.write(heard)
                        await asyncio.gather(_pipe(reader, requests), _pipe(replies, writer))
                        return
                    is_refused = True
                    http.send_headers(request.stream_id, _UNAUTHENTICATED, end_stream=True)
                if is_refused:
                    writer.write(http.data_to_send())


async def _pipe(reader, writer):
    with closing(writer):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
