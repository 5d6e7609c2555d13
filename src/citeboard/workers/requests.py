"""A job's request: what is asked, the shape of the reply, how it is checked, and how code alone would answer."""

import json
import re
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from citeboard.records.hashing import content_key

LOCAL = "local"
DOCUMENT_LINE, FILE_LINE = "=== Document ", "File name: "
_NAMED_DOCUMENT = re.compile(rf"^({DOCUMENT_LINE}.*)\n{FILE_LINE}.*", re.MULTILINE)  # its name stays out of a key
_MOST_PROBLEMS = 40
_MOST_OPENINGS = 200


class Reply(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Untitled(GenerateJsonSchema):
    """A field's title only repeats its name, and would be paid for in every call."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


R = TypeVar("R", bound=Reply)


class Request(Struct, Generic[R], frozen=True, tag=True):
    """Holds content only, never ids or offsets, so that equal work has one key. A prompt is a function of it."""

    role: ClassVar[str] = "writer"  # which of the crew answers it
    reply_tokens: ClassVar[int] = 8000  # the most that a reply may take, thinking included
    likely_reply_tokens: ClassVar[int] = 400
    divisible: ClassVar[bool] = False  # if its reply is cut off, the runtime splits the work and asks again

    @property
    def temperature(self) -> float:
        return 0.0

    @property
    def reply_type(self) -> type[R]:
        raise NotImplementedError

    def prompt(self) -> str:
        raise NotImplementedError

    def shared_prefix(self) -> str:
        """The start of the prompt that other jobs will send too, and that a provider may therefore cache."""
        return ""

    def problems(self, reply: R) -> list[str]:
        """What is wrong with a well-formed reply, in words for whoever must mend it."""
        raise NotImplementedError

    def locally(self) -> R:
        """The local worker's reply."""
        raise NotImplementedError

    def schema(self) -> dict[str, Any]:
        return _schema_of(self.reply_type)

    def key(self, worker: str) -> str:
        """With the attempt's number, it names a reply."""
        if worker == LOCAL:
            return content_key(worker, self)
        asked = _NAMED_DOCUMENT.sub(r"\1", self.prompt()).split("\n")
        return content_key(worker, asked, self.schema(), self.temperature, self.reply_tokens)

    def read(self, text: bytes) -> tuple[R | None, list[str]]:
        """A reply and its problems, or None and why it cannot be read."""
        complaints = ["The reply holds no complete JSON object. Reply with one JSON object and nothing else."]
        for candidate in reversed(_json_objects(text.decode(errors="replace"))):
            try:
                reply = self.reply_type.model_validate(candidate)
            except ValidationError as invalid:
                complaints = [f"{'.'.join(map(str, error['loc']))}: {error['msg']}." for error in invalid.errors()]
            else:
                return reply, _at_most(self.problems(reply))
        return None, _at_most(complaints)


def render(name: str, **values: str) -> str:
    """Fill a file of `prompts/`. A missing variable raises; a `$` in a value stays text."""
    return _template(name).substitute(values).strip()


def second_try(prompt: str, reply: bytes, problems: list[str]) -> str:
    listed = "\n".join(f"- {problem}" for problem in problems)
    return render("second_try", prompt=prompt, reply=reply.decode(errors="replace"), problems=listed)


def _at_most(problems: list[str]) -> list[str]:
    more = len(problems) - _MOST_PROBLEMS
    return [*problems[:_MOST_PROBLEMS], f"And {more} more of the kind, further on."] if more > 0 else problems


@cache
def _template(name: str) -> Template:
    return Template(files(__package__).joinpath("prompts", f"{name}.md").read_text(encoding="utf-8"))


@cache
def _schema_of(reply_type: type[Reply]) -> dict[str, Any]:
    return reply_type.model_json_schema(schema_generator=_Untitled)


def _json_objects(text: str) -> list[object]:
    """The outermost JSON objects, past any code fence or reasoning. The last is the likeliest to be the reply."""
    decoder, found, end = json.JSONDecoder(strict=False), [], 0
    failures = 0
    for opening in re.finditer(r'\{\s*["}]', text):
        if opening.start() >= end and failures < _MOST_OPENINGS:
            try:
                value, end = decoder.raw_decode(text, opening.start())
                found.append(json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace")))
            except (ValueError, RecursionError):
                failures += 1
    return found
