"""The job of checking a sample of another worker's claims against the passages that they cite."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import replace
from pydantic import Field

from citeboard.workers.requests import Reply, Request, render
from citeboard.workers.sources import Sources

_MOST_CLAIMS = 8

Cited = tuple[str, tuple[int, ...]]  # a claim and the numbers of its passages


class AuditReply(Reply):
    unsupported: list[int] = Field(description="The numbers of the claims that their passages do not bear out.")


class AuditRequest(Request[AuditReply], frozen=True):
    reply_tokens: ClassVar[int] = 2000
    likely_reply_tokens: ClassVar[int] = 30

    sources: Sources
    claims: tuple[Cited, ...]

    @property
    def reply_type(self) -> type[AuditReply]:
        return AuditReply

    def prompt(self) -> str:
        lines = (f"C{number}. {text} {list(cited)}" for number, (text, cited) in enumerate(self.claims, 1))
        return render("audit", sources=self.sources.rendered(), claims="\n".join(lines))

    def problems(self, reply: AuditReply) -> list[str]:
        return [f"There is no claim {number}." for number in reply.unsupported if not 1 <= number <= len(self.claims)]

    def borne_out(self, reply: AuditReply) -> int:
        return len(set(range(1, len(self.claims) + 1)).difference(reply.unsupported))


def audit_of(sources: Sources, claims: Sequence[Cited]) -> AuditRequest | None:
    """Of a few claims from all through a reply. It shows only what they cite, which keeps it cheap."""
    citing = [(text, cited) for text, cited in claims if cited and all(map(sources.has, cited))]
    if not citing:
        return None
    chosen = citing[:: -(-len(citing) // _MOST_CLAIMS)]
    numbers = {old: new for new, old in enumerate(sorted({number for _, cited in chosen for number in cited}), 1)}
    passages = tuple(replace(sources.passages[old - 1], follows=old - 1 in numbers) for old in numbers)
    renumbered = tuple((" ".join(text.split()), tuple(map(numbers.__getitem__, cited))) for text, cited in chosen)
    return AuditRequest(replace(sources, passages=passages), renumbered)
