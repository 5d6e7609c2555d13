"""An HTTP server on loopback that speaks the providers' protocols, with replies that a test scripts."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "openai-chat:gpt-4o-mini"
KEY = "secret-key-for-loopback"


@dataclass
class Status:
    """A reply that is an HTTP error."""

    code: int
    message: str = "scripted fault"
    headers: dict = field(default_factory=dict)


def number_of(prompt, words):
    """The number under which a prompt shows the first passage that holds the words."""
    return int(re.search(rf"^\[(\d+)\] .*{re.escape(words)}", prompt, re.MULTILINE)[1])


def claiming(text, *cited):
    """A script that answers with one claim, citing the passages that hold each of `cited`."""
    return lambda prompt: {
        "state": "found",
        "claims": [{"text": text, "passages": [number_of(prompt, words) for words in cited]}],
    }


class ModelServer:
    """`script(a, b)` replies a, then b for ever. A reply is a dict, a string, a `Status`, or a prompt's function."""

    def __init__(self):
        self.prompts, self.bodies = [], []
        self._script = [Status(500, "nothing was scripted")]
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self._http.handle_error = lambda *_: None  # a client that was killed has hung up
        self.address = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *failure):
        self._http.shutdown()
        self._http.server_close()

    def environment(self):
        keys = dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"], KEY)
        addresses = dict.fromkeys(["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"], self.address)
        return keys | addresses | {"OPENAI_BASE_URL": f"{self.address}/v1"}

    def script(self, *replies):
        self._script = list(replies)

    def reply_to(self, body):
        prompt = max(_strings(body), key=len)
        with self._lock:
            self.prompts.append(prompt)
            self.bodies.append(body)
            reply = self._script.pop(0) if len(self._script) > 1 else self._script[0]
        return prompt, reply(prompt) if callable(reply) else reply


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _handler(server):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            prompt, reply = server.reply_to(body)
            if isinstance(reply, Status):
                self._send(reply.code, {"error": {"code": reply.code, "message": reply.message}}, reply.headers)
            else:
                text = reply if isinstance(reply, str) else json.dumps(reply)
                self._send(200, _wrapped(self.path, body.get("model", ""), text, len(prompt) // 4, len(text) // 4), {})

        def _send(self, code, payload, headers):
            data = json.dumps(payload).encode()
            self.send_response(code)
            for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *arguments):
            pass

    return Handler


def _wrapped(path, model, text, tokens_in, tokens_out):
    counts = {"input_tokens": tokens_in, "output_tokens": tokens_out}
    if "generateContent" in path:
        return {
            "candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": tokens_in, "candidatesTokenCount": tokens_out},
        }
    message = {"id": "reply", "type": "message", "role": "assistant", "model": model}
    if "/messages" in path:
        return message | {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn", "usage": counts}
    if "/responses" in path:
        output = message | {"content": [{"type": "output_text", "text": text, "annotations": []}]}
        return {"id": "r", "object": "response", "created_at": 1, "model": model, "output": [output], "usage": counts}
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
    usage = {"prompt_tokens": tokens_in, "completion_tokens": tokens_out, "total_tokens": tokens_in + tokens_out}
    return {"id": "c", "object": "chat.completion", "created": 1, "model": model, "choices": [choice], "usage": usage}
