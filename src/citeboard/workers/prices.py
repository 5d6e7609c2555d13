"""What tokens cost, in billionths of a dollar, rounded up."""

import math
import time
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from citeboard.records.errors import Error
from citeboard.records.runs import NANO

Prices = Mapping[str, tuple[float, float]]  # the user's own: dollars per million tokens in, and out
_FRAMING_TOKENS = 1000  # what a provider adds around a prompt and its schema
_STEP = 250  # tokens, to which a worst case is rounded up
_BYTES_PER_TOKEN = 3.7
# What these providers add to the price of input that they write to their cache.
_WRITING_PREMIUMS = {"anthropic": Decimal("0.25"), "openai": Decimal("0.25")}


class Tokens(NamedTuple):
    input: int  # those read from the cache and written to it included
    output: int  # thinking included
    cache_read: int = 0
    cache_write: int = 0


def cost(
    model: str, own: Prices, input_tokens: int, output_tokens: int, cache_read: int = 0, cache_write: int = 0
) -> int | None:
    """None for a model with no known price: even a local one is free only if the user says so."""
    provider, _, name = model.partition(":")
    if model in own:
        per_input, per_output = (Decimal(str(price)) / 1_000_000 for price in own[model])
        weighed = input_tokens + cache_write * _WRITING_PREMIUMS.get(provider, 0)
        return math.ceil((weighed * per_input + output_tokens * per_output) * NANO)
    from genai_prices import Usage, calc_price

    if input_tokens < cache_read + cache_write:  # some servers leave cached tokens out of their count
        input_tokens += cache_read + cache_write
    usage = Usage(
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cache_read_tokens=cache_read,
        cache_write_tokens=cache_write,
    )
    try:
        return math.ceil(calc_price(usage, name, provider_id=provider.partition("-")[0]).total_price * NANO)
    except LookupError:
        return None


def worst_cost(model: str, own: Prices, tokens: int, reply_tokens: int) -> int | None:
    """The most that a call can cost: all of its prompt written to the cache, and a reply of full length."""
    if model in own:
        return _dearest(model, own, tokens, reply_tokens)
    return _listed_worst(model, -(-tokens // _STEP) * _STEP, reply_tokens, int(time.time() // 60))


@lru_cache(maxsize=1024)
def _listed_worst(model: str, tokens: int, reply_tokens: int, _minute: int) -> int | None:
    """Looking a price up is slow. Some change with the time of day."""
    return _dearest(model, {}, tokens, reply_tokens)


def _dearest(model: str, own: Prices, tokens: int, reply_tokens: int) -> int | None:
    plain = cost(model, own, tokens, reply_tokens)
    return None if plain is None else max(plain, cost(model, own, tokens, reply_tokens, cache_write=tokens) or 0)


def check_priced(model: str, own: Prices) -> None:
    """For work that has a budget."""
    if cost(model, own, 1, 1) is None:
        raise Error(f"{model} has no known price, so a budget cannot be kept. {how_to_price(model)}")


def how_to_price(model: str) -> str:
    return (
        f'In citeboard.toml, under [prices], add "{model}" = [INPUT, OUTPUT] in dollars per million tokens, '
        "or [0, 0] if it is free, and run `citeboard trust`."
    )


def likely_tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / _BYTES_PER_TOKEN)


def likely_bytes(tokens: int) -> int:
    return math.floor(tokens * _BYTES_PER_TOKEN)


def most_tokens(text: str) -> int:
    """No tokeniser makes more than one token of a byte."""
    return len(text.encode()) + _FRAMING_TOKENS
