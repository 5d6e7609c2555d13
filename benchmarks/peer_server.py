"""A chat and embedding server on loopback that counts every token, whoever sends it."""

import base64
import json
import re
import threading
import time
import zlib
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

import numpy as np

from benchmarks.peer_replies import reply_to, text_of

EMBEDDING = "embedding"
_DIMENSIONS = 1536
_CHAT_SECONDS, _EMBEDDING_SECONDS = 0.3, 0.05  # so that a kill finds calls in flight, as it would with a provider


class Call(NamedTuple):
    kind: str
    tokens_in: int  # with tools and schemas
    tokens_out: int = 0


class MeteredServer(ThreadingHTTPServer):
    """A call counts from its arrival, since a provider bills it whether or not its sender is still there."""

    request_queue_size = 256

    def __init__(self, tokens: Callable[[str], int]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        self.calls: list[Call] = []
        self.faults: list[Exception] = []
        self.on_call: Callable[[], None] = lambda: None
        self._tokens = tokens
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()

    def chat(self, body: dict[str, Any]) -> dict[str, Any]:
        kind, message = reply_to(body)
        sent = [body.get("tools"), body.get("response_format")]
        call = Call(kind, self._count(body["messages"], sent), self._count([message], []))
        choice = {"index": 0, "finish_reason": "tool_calls" if kind == "agent" else "stop"}
        reply = {"id": "c", "object": "chat.completion", "created": 1, "model": body["model"]}
        return reply | {"choices": [choice | {"message": {"role": "assistant"} | message}]} | self._billed(call)

    def embeddings(self, body: dict[str, Any]) -> dict[str, Any]:
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        is_packed = body.get("encoding_format") == "base64"
        vectors = [base64.b64encode(one).decode() if is_packed else one.tolist() for one in map(_vector, texts)]
        data = [{"object": "embedding", "index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        call = Call(EMBEDDING, sum(map(self._tokens, texts)))
        return {"object": "list", "model": body["model"], "data": data} | self._billed(call)

    def _count(self, messages: list[dict[str, Any]], structures: list[object]) -> int:
        structures = [*structures, *(message.get("tool_calls") for message in messages)]
        texts = [*map(text_of, messages), *(json.dumps(one, separators=(",", ":")) for one in structures if one)]
        return sum(map(self._tokens, texts))

    def _billed(self, call: Call) -> dict[str, Any]:
        self.calls.append(call)
        self.on_call()
        time.sleep(_EMBEDDING_SECONDS if call.kind == EMBEDDING else _CHAT_SECONDS)
        usage = {"prompt_tokens": call.tokens_in, "completion_tokens": call.tokens_out}
        return {"usage": usage | {"total_tokens": sum(usage.values())}}


class _Handler(BaseHTTPRequestHandler):
    server: MeteredServer

    def do_POST(self) -> None:
        try:
            size = int(self.headers["Content-Length"])
            if len(sent := self.rfile.read(size)) < size:
                return
            serve = self.server.embeddings if self.path.endswith("/embeddings") else self.server.chat
            data = json.dumps(serve(json.loads(sent))).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # its sender was killed
        except Exception as fault:
            self.server.faults.append(fault)
            self.send_error(400)

    def log_message(self, *arguments: object) -> None:
        pass


def _vector(text: str) -> np.ndarray:
    """Texts are alike by the words that they share. A model would let more of them past LightRAG's threshold."""
    vector = np.full(_DIMENSIONS, 1e-4, np.float32)
    vector[[zlib.crc32(word.encode()) % _DIMENSIONS for word in re.findall(r"[a-z]{4,}", text.lower())]] = 1
    return vector / np.linalg.norm(vector)
