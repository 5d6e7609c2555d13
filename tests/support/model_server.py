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


@dataclass
class Finish:
    """A reply with more to it than its text. The counts of tokens come on top of those of prompt and text."""

    reply: dict | str = ""
    cut_off: bool = False
    thinking: int = 0
    cache_read: int = 0
    cache_write: int = 0
    unfinished: bool = False  # Gemini's offer to go on, if it is asked again


@dataclass
class TooLong:
    """A refusal of the prompt as too long for the context, in the words of the protocol's own provider."""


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
    """`script(a, b)` replies a, then b for ever.

    A reply is a dict, a string, a `Status`, a `Finish`, a `TooLong`, or a function from the prompt to one of those.
    """

    def __init__(self):
        self.prompts, self.bodies, self.keys = [], [], []
        self._script = [Status(500, "nothing was scripted")]
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _handler(self))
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
        return keys | addresses | dict.fromkeys(["OPENAI_BASE_URL", "OLLAMA_BASE_URL"], f"{self.address}/v1")

    def script(self, *replies):
        self._script = list(replies)

    def reply_to(self, body, key=None):
        prompt = _prompt(body)
        with self._lock:
            self.prompts.append(prompt)
            self.bodies.append(body)
            self.keys.append(key)
            reply = self._script.pop(0) if len(self._script) > 1 else self._script[0]
        return prompt, reply(prompt) if callable(reply) else reply


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


def _prompt(body):
    message = (body.get("messages") or body.get("input") or body["contents"])[-1]
    content = message.get("content") or message["parts"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _handler(server):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            key = self.headers["x-api-key"] or self.headers["x-goog-api-key"] or self.headers["Authorization"] or ""
            prompt, reply = server.reply_to(body, key.removeprefix("Bearer "))
            if isinstance(reply, Status):
                self._send(reply.code, {"error": {"code": reply.code, "message": reply.message}}, reply.headers)
            elif isinstance(reply, TooLong):
                self._send(400, {"error": _too_long(self.path)}, {})
            else:
                finish = reply if isinstance(reply, Finish) else Finish(reply)
                self._send(200, _wrapped(self.path, body.get("model", ""), len(prompt) // 4, finish), {})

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


def _too_long(path):
    if "generateContent" in path:
        message = "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."
        return {"code": 400, "status": "INVALID_ARGUMENT", "message": message}
    if "/messages" in path:
        return {"type": "invalid_request_error", "message": "prompt is too long: 210000 tokens > 200000 maximum"}
    return {"type": "invalid_request_error", "code": "context_length_exceeded", "message": "Your input is too large."}


def _wrapped(path, model, fresh, finish):
    text = finish.reply if isinstance(finish.reply, str) else json.dumps(finish.reply)
    tokens_in, tokens_out = fresh + finish.cache_read + finish.cache_write, len(text) // 4 + finish.thinking
    cached = {"cached_tokens": finish.cache_read, "cache_write_tokens": finish.cache_write}
    thought = {"reasoning_tokens": finish.thinking}
    if "generateContent" in path:
        content = {"role": "model"} | ({"parts": [{"text": text}]} if text else {})
        usage = {"promptTokenCount": tokens_in, "cachedContentTokenCount": finish.cache_read}
        more = {"finishReason": "CONTINUATION", "continuationToken": "bW9yZQ=="} if finish.unfinished else {}
        return {
            "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if finish.cut_off else "STOP"} | more],
            "usageMetadata": usage | {"candidatesTokenCount": len(text) // 4, "thoughtsTokenCount": finish.thinking},
        }
    message = {"id": "reply", "type": "message", "role": "assistant", "model": model}
    if "/messages" in path:
        usage = {"cache_read_input_tokens": finish.cache_read, "cache_creation_input_tokens": finish.cache_write}
        return message | {
            "content": [{"type": "text", "text": text}] if text else [],
            "stop_reason": "max_tokens" if finish.cut_off else "end_turn",
            "usage": usage | {"input_tokens": fresh, "output_tokens": tokens_out},
        }
    if "/responses" in path:
        output = message | {"content": [{"type": "output_text", "text": text, "annotations": []}]}
        usage = {"input_tokens_details": cached, "output_tokens_details": thought}
        return {"id": "r", "object": "response", "created_at": 1, "model": model} | {
            "status": "incomplete" if finish.cut_off else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if finish.cut_off else None,
            "output": [output] if text else [],
            "usage": usage | {"input_tokens": tokens_in, "output_tokens": tokens_out},
        }
    reason = "length" if finish.cut_off else "stop"
    choice = {"index": 0, "finish_reason": reason, "message": {"role": "assistant", "content": text or None}}
    usage = {"prompt_tokens": tokens_in, "completion_tokens": tokens_out, "total_tokens": tokens_in + tokens_out}
    usage |= {"prompt_tokens_details": cached, "completion_tokens_details": thought}
    return {"id": "c", "object": "chat.completion", "created": 1, "model": model, "choices": [choice], "usage": usage}
