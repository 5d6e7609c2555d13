"""Whatever its history, a board says what a board built from the final files would say."""

import random

import pytest

import citeboard

SUBJECTS = ["monthly rent", "security deposit", "cleaning fee", "insurance excess", "parking charge"]
QUESTIONS = [f"What is the {subject}?" for subject in SUBJECTS]


def paragraph(chance):
    return chance.choice(
        [
            f"The {chance.choice(SUBJECTS)} is ${chance.randrange(1, 6)},000.",
            f"The {chance.choice(SUBJECTS)} for the Site is ${chance.randrange(100, 900)}.",
            f'"Site" means plot {chance.randrange(3)} on Mill Road.',
            "[Reserved]",
            f"Notices go to room {chance.randrange(50)}.",
        ]
    )


def disturb(chance, room):
    files = sorted(room.rglob("*.txt"))
    somewhere = room / chance.choice(["", "old"]) / f"{chance.choice('abcde')}.txt"
    somewhere.parent.mkdir(exist_ok=True)
    action = chance.choice(["add", "edit", "edit", "edit", "rename", "delete", "copy"]) if files else "add"
    if action == "add":
        somewhere.write_text("\n\n".join(paragraph(chance) for _ in range(chance.randrange(1, 6))))
    elif action == "edit":
        file = chance.choice(files)
        paragraphs = file.read_text().split("\n\n")
        at = chance.randrange(len(paragraphs) + 1)
        paragraphs[at : at + chance.randrange(2)] = [paragraph(chance) for _ in range(chance.randrange(3))]
        file.write_text("\n\n".join(paragraphs))
    elif action == "rename":
        chance.choice(files).replace(somewhere)
    elif action == "copy":
        somewhere.write_text(chance.choice(files).read_text())
    else:
        chance.choice(files).unlink()


def says(board):
    status = board.status()
    texts = {one.name: board.text(one.name).text for one in status.documents if one.state == "read"}
    place = lambda citation: citation.model_dump(exclude={"version"})  # noqa: E731
    hits = [list(map(place, board.search(query, limit=100).hits)) for query in [*SUBJECTS, "notices reserved site"]]
    answers = [
        (answer.state, answer.answer, list(map(place, answer.citations))) for answer in map(board.ask, QUESTIONS)
    ]
    return [(one.name, one.state) for one in status.documents], texts, hits, answers


def assert_no_unmarked_stale_citation(board, room, asked):
    for run in asked:
        for claim in board.show(run).claims:
            for citation in claim.citations:
                assert (
                    board.text(citation.document, version=citation.version)
                    .text[citation.start :]
                    .startswith(citation.quote)
                )
                if not claim.stale:
                    assert (room / citation.document).read_text()[citation.start : citation.end] == citation.quote


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.exhaustive) for seed in range(2, 6))])
@pytest.mark.slow
def test_any_history_ends_like_a_fresh_board(board, room, tmp_path, seed):
    chance, asked = random.Random(seed), set()
    disturb(chance, room)
    board.add([room])
    for _ in range(14):
        for _ in range(chance.randrange(1, 4)):
            disturb(chance, room)
        if chance.random() < 0.7:
            asked.add(board.ask(chance.choice(QUESTIONS)).run)
        else:
            assert_no_unmarked_stale_citation(board, room, asked)
    assert_no_unmarked_stale_citation(board, room, asked)
    with citeboard.open(tmp_path / "fresh") as fresh:
        fresh.add([room])
        assert says(board) == says(fresh)
    assert board.verify().problems == []
