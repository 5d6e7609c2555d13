"""What tokens cost, in billionths of a dollar, rounded up."""

import math
from collections.abc import Mapping
from decimal import Decimal

from citeboard.records.runs import NANO

Prices = Mapping[str, tuple[float, float]]  # the user's own: dollars per million tokens in, and out
_FRAMING_TOKENS = 1000  # what a provider adds around a prompt and its schema


def cost(model: str, own: Prices, input_tokens: int, output_tokens: int, cached_tokens: int = 0) -> int | None:
    """None for a model with no known price. Thinking counts as output."""
    if model in own:
        per_input, per_output = (Decimal(str(price)) / 1_000_000 for price in own[model])
        return math.ceil((input_tokens * per_input + output_tokens * per_output) * NANO)
    from genai_prices import Usage, calc_price

    provider, _, name = model.partition(":")
    usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens, cache_read_tokens=cached_tokens)
    try:
        return math.ceil(calc_price(usage, name, provider_id=provider.partition("-")[0]).total_price * NANO)
    except LookupError:
        return None


def likely_tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / 3.7)


def most_tokens(text: str) -> int:
    """No tokeniser makes more than one token of a byte."""
    return len(text.encode()) + _FRAMING_TOKENS
