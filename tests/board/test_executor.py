"""Rounds of small jobs through the real clients, on each protocol, against a server on loopback."""

import json
import threading
import time

import pytest

from citeboard.runtimes import pacing
from citeboard.runtimes.step import CUT_OFF, UNREADABLE
from citeboard.workers import hosted, prices
from citeboard.workers.hosted import Fault
from tests.support.echoes import FINE, Echo, Window, rounds_in
from tests.support.model_server import MODEL, Finish, Status, TooLong

GEMINI, CLAUDE, GPT = "google:gemini-3.8-flash", "anthropic:claude-sonnet-5-5", "openai:gpt-6.1-terra"
every_protocol = pytest.mark.parametrize("model", [MODEL, GPT, CLAUDE, GEMINI])
# Where the protocols differ little, the everyday tests try one.
also_other_protocols = pytest.mark.parametrize(
    "model", [MODEL, *(pytest.param(other, marks=pytest.mark.slow) for other in (GPT, CLAUDE, GEMINI))]
)
NOW = {"Retry-After": "0"}
LONG = "The same documents come first in every prompt.\n" * 100


@pytest.fixture
def rounds(board_location, monkeypatch, server):
    monkeypatch.setattr(pacing, "_FIRST_WAIT", 0.001)
    with rounds_in(board_location, monkeypatch) as opened:
        yield opened


def echoes(count, **fields):
    return [Echo(f"job {number}", **fields) for number in range(count)]


def allowance(body):
    limits = body.get("generationConfig", body)
    return next(value for name, value in limits.items() if name.startswith("max"))


class Crowd:
    """A reply that takes a moment, and notes how many calls were under way when each began."""

    def __init__(self, seconds):
        self.seconds, self.sizes, self._inside = seconds, [], set()

    def __call__(self, prompt):
        self._inside.add(prompt)
        self.sizes.append(len(self._inside))
        time.sleep(self.seconds)
        self._inside.remove(prompt)
        return FINE


@every_protocol
def test_a_window_that_is_too_much_comes_back_at_once_and_is_never_sent_again(rounds, server, model):
    replies = {"half": Finish('{"word": "fi', True), "thought": Finish("", True, thinking=8000), "long": TooLong()}
    server.script(replies.get)
    windows = [Window(text) for text in replies]
    assert [result.refusal for result in rounds.do(model, *windows)] == [CUT_OFF] * 3
    assert (len(server.prompts), rounds.spent.output_tokens) == (3, 8003)
    assert [result.refusal for result in rounds.do(model, *windows)] == [CUT_OFF] * 3
    assert (len(server.prompts), rounds.spent.cost) == (3, 0)


@also_other_protocols
def test_another_job_that_is_cut_off_is_told_to_be_shorter(rounds, server, model):
    server.script(Finish('{"notes": [{"word": "fine"}, {"wo', cut_off=True), FINE)
    assert rounds.do(model, Echo("one"))[0].reply.word == "fine"
    assert "shorter" in server.prompts[1]
    server.script(Finish("", cut_off=True, thinking=8000))
    assert rounds.do(model, Echo("two"))[0].refusal == UNREADABLE


@also_other_protocols
def test_another_job_that_is_too_long_names_the_remedy(rounds, server, model):
    server.script(TooLong())
    with pytest.raises(Fault, match="--context") as raised:
        rounds.do(model, Echo("one"))
    assert (raised.value.passing, len(server.prompts), rounds.spent.cost) == (False, 1, 0)


def test_a_client_makes_no_call_of_its_own_to_finish_a_reply(rounds, server):
    server.script(Finish('{"word": ', unfinished=True), '"fine"}')
    assert (rounds.do(GEMINI, Window("one"))[0].refusal, len(server.prompts)) == (CUT_OFF, 1)


def test_a_local_server_is_understood_when_it_says_too_long(rounds, server):
    server.script(Status(400, "the request exceeds the available context size, try increasing it"))
    assert rounds.do("ollama:small", Window("one"))[0].refusal == CUT_OFF


@also_other_protocols
def test_prompt_and_reply_fit_the_context_on_both_tries(rounds, server, model):
    server.script({"word": "wrong " * 600}, FINE)
    assert rounds.do(model, Echo("Some text. " * 450), context=2000)[0].reply.word == "fine"
    sizes = [prices.likely_tokens(prompt) for prompt in server.prompts]
    assert all(1900 < size + allowance(body) <= 2000 for size, body in zip(sizes, server.bodies, strict=True))
    assert "not the word" in server.prompts[1] and allowance(server.bodies[1]) > 400


def test_a_prompt_beyond_the_context_is_not_left_to_a_server_that_would_trim_it(rounds, server):
    assert rounds.do("ollama:small", Window(LONG * 2), context=2000)[0].refusal == CUT_OFF
    with pytest.raises(Fault, match="--context"):
        rounds.do("ollama:small", Echo(LONG * 3), context=2000)
    assert server.prompts == []


def test_a_second_try_that_is_too_long_leaves_the_first_reply(rounds, server):
    server.script({"word": "wrong"}, TooLong())
    assert rounds.do(MODEL, Echo("one"))[0].reply.word == "wrong"


@also_other_protocols
def test_a_closing_think_tag_hides_no_payload_and_changes_no_source(rounds, server, model):
    server.script('Perhaps {"word": "no"}.</think>\n{"word": "fine"}', {"word": "a </think> b"})
    assert rounds.do(model, Echo("It says </think> here."))[0].reply.word == "fine"
    assert server.prompts == ["It says </think> here."]
    assert rounds.do(model, Echo("two"))[0].reply.word == "a </think> b"


@pytest.mark.parametrize(
    ("model", "rates"),  # dollars per million tokens: in, out, read from the cache, written to it
    [(CLAUDE, (2, 10, 0.1, 2.5)), (GPT, (1, 5, 0.05, 1.25)), (GEMINI, (0.75, 3.75, 0.075, 0.75))],
)
def test_every_token_is_priced(rounds, server, model, rates):
    server.script(Finish({"word": "none"}, thinking=996), Finish(FINE, thinking=96, cache_read=3000, cache_write=2000))
    rounds.do(model, Echo("x" * 400))
    counts = sum(len(prompt) // 4 for prompt in server.prompts), 1100, 3000, 2000
    assert rounds.spent.cost == pytest.approx(1000 * sum(map(lambda a, b: a * b, counts, rates)), abs=2)


@pytest.mark.parametrize("own", [{}, {CLAUDE: (2, 10)}])
def test_the_reservation_covers_a_prompt_that_is_all_written_to_the_cache(own):
    tokens = prices.most_tokens(LONG)
    written = prices.cost(CLAUDE, own, tokens, 50, cache_write=tokens)
    assert prices.cost(CLAUDE, own, tokens, 50) < written <= prices.worst_cost(CLAUDE, own, tokens, 50)


@also_other_protocols
def test_retry_after_holds_back_every_call(rounds, server, model):
    times = []
    replies = iter([Status(429, headers={"Retry-After": "0.2"}), FINE, Status(503, headers=NOW), FINE])
    server.script(lambda prompt: times.append(time.monotonic()) or next(replies))
    assert all(result.reply for result in rounds.do(model, *echoes(2), concurrency=1))
    assert times[1] - times[0] >= 0.2


def test_a_wait_too_long_to_sit_out_ends_the_round_at_once(rounds, server):
    server.script(Status(429, headers={"Retry-After": "3600"}))
    with pytest.raises(Fault) as raised:
        rounds.do(MODEL, *echoes(3), concurrency=1)
    assert (raised.value.passing, len(server.prompts)) == (True, 1)


def test_calls_at_once_are_halved_by_a_limit_and_creep_back(rounds, server):
    server.script(Status(429, headers=NOW), Status(529, headers=NOW), FINE)
    rounds.do(MODEL, Echo("first"), concurrency=4)
    server.script(crowd := Crowd(0.1))
    rounds.do(MODEL, *echoes(14), concurrency=4)
    assert max(crowd.sizes[:3]) <= 2 < max(crowd.sizes) <= 4


@pytest.mark.parametrize(
    ("model", "variable"), [(GEMINI, "GEMINI_API_KEYS"), (CLAUDE, "ANTHROPIC_API_KEYS"), (GPT, "OPENAI_API_KEYS")]
)
def test_keys_take_turns_and_a_refused_one_is_dropped(rounds, server, monkeypatch, model, variable):
    monkeypatch.setenv(variable, "first-key, second-key,third-key,")
    server.script(Status(401, "Not first-key"), Status(429, headers={"Retry-After": "3600"}), FINE)
    rounds.do(model, *echoes(2), concurrency=1)
    assert server.keys == ["first-key", "second-key", "third-key", "third-key"]
    [notice] = rounds.notices
    assert f"key 1 of {variable}" in notice and "first-key" not in notice
    server.script(Status(401))
    with pytest.raises(Fault, match=variable):
        rounds.do(model, Echo("later"))
    assert server.keys[4:] == ["second-key", "third-key"]


@also_other_protocols
def test_a_server_that_knows_no_schemas_is_found_out_once(rounds, server, model):
    server.script(Status(400, "Unknown field"), FINE)
    rounds.do(model, Echo("one")), rounds.do(model, Echo("two"))
    assert ['"word"' in json.dumps(body) for body in server.bodies] == [True, False, False]


def test_a_refusal_for_another_reason_does_not_turn_schemas_off(rounds, server):
    server.script(Status(400), Status(400), FINE)
    with pytest.raises(Fault):
        rounds.do(MODEL, Echo("one"))
    rounds.do(MODEL, Echo("two"))
    assert "response_format" in server.bodies[-1]


def test_one_call_warms_the_cache_and_the_others_then_go_together(rounds, server):
    together = threading.Barrier(3, timeout=10)
    crowd = Crowd(0.1)
    server.script(crowd, lambda prompt: (together.wait(), crowd(prompt))[1])
    rounds.do(CLAUDE, *echoes(4, shared=LONG))
    rounds.do(CLAUDE, *(Echo(word, LONG) for word in ("still", "quite", "warm")))
    assert (crowd.sizes[:2], len(server.bodies)) == ([1, 1], 7)
    for body in server.bodies:
        shared, own = body["messages"][0]["content"]
        assert (shared["text"], "cache_control" in shared, "cache_control" in own) == (LONG, True, False)


def test_a_call_that_times_out_costs_its_reservation_and_is_made_again(rounds, server, monkeypatch):
    server.script(FINE)
    rounds.do(MODEL, Echo("loads the client"))
    monkeypatch.setattr(hosted, "TIMEOUT_SECONDS", 0.1)
    server.script(lambda prompt: time.sleep(1) or FINE, FINE)
    assert rounds.do(MODEL, Echo("one"))[0].reply.word == "fine"
    assert rounds.spent.cost > prices.cost(MODEL, {}, 1000, Echo.reply_tokens)


@pytest.mark.parametrize("model", ["ollama:small", "openai-chat:small"])
def test_a_local_server_needs_no_key_no_proxy_and_is_free_only_if_the_user_says(rounds, server, monkeypatch, model):
    monkeypatch.delenv("OPENAI_API_KEY")
    server.script(FINE)
    with type(server)() as proxy:
        for variable in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(variable, raising=False)
        monkeypatch.setenv("http_proxy", proxy.address)
        rounds.do(model, Echo("one"), prices={model: (0, 0)}, budget=0)
    assert (rounds.notices, proxy.prompts, server.bodies[0]["max_tokens"]) == ([], [], Echo.reply_tokens)
    rounds.do(model, Echo("two")), rounds.do(model, Echo("three"))
    assert ["[0, 0]" in notice for notice in rounds.notices] == [True]
