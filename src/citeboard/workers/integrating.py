"""The job of making one text from several contributors' patches, and of saying where they disagree."""

from pydantic import Field

from citeboard.workers.drafting import DraftReply, DraftRequest
from citeboard.workers.requests import Reply, render


class Disagreement(Reply):
    patches: list[int]
    kept: int | None = Field(default=None, description="The patch that is right, if the evidence settles it.")
    why: str = ""


class IntegrationReply(DraftReply):
    disagreements: list[Disagreement] = Field(default=[])


class IntegrationRequest(DraftRequest, frozen=True):
    clashes: tuple[tuple[int, int], ...] = ()  # patches that code can see to disagree

    @property
    def reply_type(self) -> type[IntegrationReply]:
        return IntegrationReply

    def more(self) -> str:
        pairs = "; ".join(f"F{one} and F{other}" for one, other in self.clashes)
        return render("disagreements", clashes=pairs and f"Code has found that these differ: {pairs}.")

    def problems(self, reply: DraftReply) -> list[str]:
        assert isinstance(reply, IntegrationReply)
        shown, found = {entry.number for entry in self.view.entries}, []
        for number, one in enumerate(reply.disagreements, 1):
            if len(shown.intersection(one.patches)) < 2 or one.kept not in (None, *one.patches):
                found.append(f'Disagreement {number} must name two or more patches, and "kept" one of them or null.')
        return super().problems(reply) + found
