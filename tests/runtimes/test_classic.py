"""The control unit and its rule table, views, condensing, stalls and the vote."""

from itertools import count

import pytest

from citeboard.runtimes.classic.voting import winner
from citeboard.runtimes.shared.likeness import likeness
from citeboard.store import entries as stored
from citeboard.store import relations
from tests.support.rooms import RENT, write
from tests.support.scripted_runtimes import Scripted, cite, entries, passages

STANDARD = {"effort": "standard"}


def point(text, topic="Rent", **fields):
    return {"points": [{"topic": topic, "text": text, **fields}]}


def choosing(*rounds):
    """The control unit names these in turn, and then leaves the choice to the table."""
    remaining = iter(rounds)
    return lambda prompt: {"reason": "As scripted.", "next": next(remaining, [])}


def workers(agent):
    return [kind for kind in agent.kinds if kind not in ("experts", "control")]


def on_board(board, label):
    with board._store.read() as db:
        return [one for one in stored.listed(db) if getattr(one.detail, "label", "").startswith(label)]


def objecting(prompt):
    return point("It leaves out the deposit.") if "proposed answer" in prompt else {"points": []}


def test_the_table_plans_researches_criticises_answers_and_reviews(agent, board, matter):
    def critic(prompt):
        return {"points": []} if entries(prompt, "rebuttal") else point("That is monthly.", about=[2])

    def expert(prompt):
        if owed := entries(prompt, "critique"):
            return point("Rent is $4,000 a month.", passages=cite(prompt, "rent is"), about=list(owed), replaces=[2, 3])
        return point("Rent is $4,000.", passages=cite(prompt, "rent is"))

    answer = agent.ask("classic", RENT, STANDARD, critic=critic, expert=expert)
    assert workers(agent) == ["planner", "expert", "expert", "critic", "expert", "draft", "critic"]
    assert "Find the amounts." in agent.of_kind("expert")[0] and "lease lawyer" in agent.of_kind("expert")[2]
    assert (answer.outcome, answer.coverage.stopped) == ("completed", "The critic accepted the answer.")
    assert [one.status for one in on_board(board, "Finding")] == ["superseded", "active"]  # only its own is replaced
    assert (board.status().signals, on_board(board, "Critique")[0].status) == ([], "superseded")


@pytest.mark.slow
def test_the_control_unit_is_obeyed_within_the_rules(agent, matter):
    control = choosing(["Accountant", "accountant", "nobody", "decider"], ["decider", "lease lawyer"], ["decider"])
    agent.ask("classic", RENT, STANDARD, control=control)
    assert workers(agent) == ["expert", "expert", "draft", "critic"]
    assert "this: accountant" in agent.of_kind("expert")[0]
    assert '"decider"' not in agent.of_kind("control")[0] and "$4,000" in agent.of_kind("control")[1]


@pytest.mark.slow
def test_findings_that_contradict_go_to_the_resolver(agent, board, matter):
    def expert(prompt):
        words, amount = ("rent is", "$4,000") if "this: accountant" in prompt else ("deposit is", "$12,000")
        return point(f"The rent is {amount}.", passages=cite(prompt, words))

    def resolver(prompt):
        return point("The rent is $4,000.", passages=cite(prompt, "rent is"), about=list(entries(prompt, "conflict")))

    agent.ask("classic", RENT, STANDARD, expert=expert, resolver=resolver)
    assert workers(agent) == ["planner", "expert", "expert", "resolver", "draft", "critic"]
    assert [one.status for one in on_board(board, "Finding") + on_board(board, "Conflict")] == ["superseded"] * 3
    assert "The rent is $12,000" not in agent.of_kind("draft")[0]


@pytest.mark.slow
def test_a_stall_brings_one_new_plan_and_then_the_decider(agent, matter):
    answer = agent.ask(
        "classic", RENT, STANDARD, control={"reason": "Again.", "next": ["accountant"]}, expert={"points": []}
    )
    assert workers(agent) == ["expert", "planner", "expert", "expert", "draft", "critic"]  # the second round is reused
    assert (answer.outcome, answer.coverage.rounds) == ("completed", 3) and "stalled" in answer.coverage.stopped


@pytest.mark.slow
@pytest.mark.parametrize(("news", "ending"), [("again{}", "It stalled"), ("{} times", "limit of 6 rounds")])
def test_new_words_for_the_same_thing_are_a_stall_but_a_new_figure_is_not(agent, matter, news, ending):
    padding, tries = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"), count(2)

    def expert(prompt):
        number = next(tries)
        return point(f"{padding} {news.format(number if 'times' in news else 'x' * number)}", basis="outside")

    answer = agent.ask("classic", RENT, STANDARD, control={"reason": "Again.", "next": ["accountant"]}, expert=expert)
    assert ending in answer.coverage.stopped


@pytest.fixture
def fees(board, room):
    clauses = (f"{n}. Yard {n}. The keeper of the yard pays ${n},500 for its upkeep." for n in range(1, 41))
    board.add([write(room, "fees.txt", "\n\n".join(clauses))])


def every_fee(most):
    def expert(prompt):
        found = [(number, text) for number, text in passages(prompt).items() if "$" in text][:most]
        return {"points": [{"topic": f"Fee {number}", "text": text, "passages": [number]} for number, text in found]}

    return expert


@pytest.mark.slow
def test_a_view_is_bounded_keeps_what_is_owed_and_lists_the_rest(agent, fees):
    control = choosing(["accountant"], ["critic"], ["accountant"], ["decider"])

    def critic(prompt):
        return {"points": []} if "proposed answer" in prompt else point("Wrong yard.", about=[max(entries(prompt))])

    def expert(prompt):
        owed = entries(prompt, "critique")
        return point("It stands.", basis="judgement", about=list(owed)) if owed else every_fee(40)(prompt)

    agent.ask(
        "classic", "What are the fees?", STANDARD | {"context": 4000}, control=control, critic=critic, expert=expert
    )
    prompt, faulted = agent.of_kind("expert")[1], max(entries(agent.of_kind("critic")[0]))
    view = prompt[prompt.index("Entries on the board:") : prompt.index("You are the team's expert")]
    assert len(view) < 5900 / 3 and "more entries did not fit" in view
    assert faulted in entries(prompt) and entries(prompt, "critique")


def condensed(agent, text, replaces=(1, 2)):
    control = choosing(["accountant"], ["cleaner"], ["decider"])
    cleaner = {"replaces": list(replaces), "topic": "Fees", "text": text}
    return agent.ask("classic", "What are the fees?", STANDARD, control=control, expert=every_fee(6), cleaner=cleaner)


def test_a_summary_takes_over_the_citations_of_what_it_replaces_in_one_transaction(agent, board, fees):
    condensed(agent, "Upkeep costs $1,500 and $2,500.")
    (summary,), findings = on_board(board, "Summary"), on_board(board, "Finding")
    assert [one.status for one in findings] == ["superseded"] * 2 + ["active"] * 4
    assert [one.start for one in summary.cited] == [one.cited[0].start for one in findings[:2]]
    with board._store.read() as db:
        links = relations.links_from(db, [summary.serial])[summary.serial]
        posted_at = summary.serial >> stored._SERIAL_BITS
        before, after = ({one.id: one.status for one in stored.listed(db, at=at)} for at in (posted_at - 1, posted_at))
    assert set(links) == {(relation, one.serial) for one in findings[:2] for relation in ("rests_on", "supersedes")}
    assert (summary.id in before, before[findings[0].id]) == (False, "active")
    assert (after[summary.id], after[findings[0].id]) == ("active", "superseded")
    assert list(entries(agent.of_kind("draft")[0])) == [3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("text", "replaces", "reason"),
    [
        ("Upkeep costs $1,500.", (1, 2), "loses $2,500"),
        ("Upkeep costs $1,500, $2,500 and $9.", (1, 2), "says $9"),
        ("Upkeep costs $1,500 and $2,500.", (1, 2, 99), "no others"),
    ],
)
@pytest.mark.slow
def test_a_summary_that_loses_or_adds_anything_is_refused_whole(agent, board, fees, text, replaces, reason):
    condensed(agent, text, replaces)
    assert reason in agent.returned[0]
    assert (on_board(board, "Summary"), {one.status for one in on_board(board, "Finding")}) == ([], {"active"})


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("$2m", "2,000,000"),
        ("50%", "0.5"),
        ("12 months", "one year"),
        ("Ohio", "The law of Ohio."),
        ("1912", "1,912"),
        ("b", "B."),
        ("3 March 2020", "2020-03-03"),
    ],
)
def test_answers_that_say_the_same(one, other):
    assert likeness(one, other) == likeness(other, one) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("-5", "5"),
        ("1.5", "15"),
        ("$2m", "EUR 2m"),
        ("5 days", "5 months"),
        ("Allowed", "Not allowed"),
        ("The rent is $4,000.", "The rent is $4,001."),
        ("4.2", "42"),
    ],
)
def test_answers_that_do_not(one, other):
    assert likeness(one, other) == likeness(other, one) == 0


def test_the_vote_counts_figures_by_value():
    assert winner(["5", "-5", "15", "minus five degrees", "-5.0"]) == 1
    assert winner(["$3m", "$2m", "2,000,000"]) == 1
    assert winner(["Ohio", "Texas"]) == 0


@pytest.mark.slow
@pytest.mark.parametrize(("majority", "first"), [("$4,000", "The monthly rent is $4,000."), ("$12,000", "$12,000")])
def test_an_answer_that_the_critic_keeps_faulting_goes_to_a_vote(agent, matter, majority, first):
    """Three voters agree on a figure that no passage holds, and are not counted."""

    def vote(prompt):
        is_expert = "team's accountant" in prompt or "team's lease lawyer" in prompt
        return point(majority if is_expert else "$66", passages=cite(prompt, majority))

    answer = agent.ask("classic", RENT, STANDARD, critic=objecting, vote=vote)
    assert (answer.outcome, answer.claims[0].text, answer.claims[0].verified) == ("incomplete", first, True)
    assert len(agent.of_kind("vote")) == 5 and "2 of 5 voters" in answer.coverage.stopped
    assert "The critic objects: It leaves out the deposit." in [gap.text for gap in answer.gaps]


@pytest.mark.slow
def test_a_rejected_finding_is_shown_to_nobody_again(agent, board, matter):
    run, script = board.ask(RENT, model="agent", runtime="classic").run, Scripted()
    for _ in range(3):
        agent.answer(board.next_job(run).job, script)
    job = board.next_job(run).job
    board.decide(on_board(board, "Finding")[0].id, "reject")
    agent.answer(job, script)
    agent.work(run)
    assert list(entries(agent.of_kind("draft")[0]).values()) == ["The security deposit is $12,000."]
