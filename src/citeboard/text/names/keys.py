"""Keys under which names are filed."""

from functools import lru_cache
from itertools import pairwise

from citeboard.text.names.parts import plain_words, split_forms, take_apart
from citeboard.text.names.spelling import consonants
from citeboard.text.names.vocabulary import ORGANISATION_WORDS, PARTICLES


@lru_cache(maxsize=16_384)
def name_key(name: str) -> str:
    """Equal only for spellings that differ in case, punctuation, spacing, accents or how the legal form is spelt."""
    words, forms = split_forms(plain_words(name))
    # "Fund 1-12" is not "Fund 11-2".
    gaps = ["-" if before.isdigit() and after.isdigit() else "" for before, after in pairwise(["", *words])]
    return "".join(gap + word for gap, word in zip(gaps, words, strict=True)) + "".join(forms)


def blocking_keys(name: str) -> set[str]:
    """Index keys, of which likely variants share at least one and unrelated names seldom any."""
    words = [word for word in take_apart(name).words if word not in PARTICLES] or list(take_apart(name).words)
    if not words:
        return set()
    whole = "".join(words)
    keys = {f"name:{name_key(name)}", f"sound:{consonants(whole)}"}
    if len(words) >= 3:
        keys.add(f"initials:{''.join(word[0] for word in words)}")
    for word in words:
        if word in ORGANISATION_WORDS or word.isdigit() or len(word) == 1:
            continue
        keys.add(f"sound:{consonants(word)}" if len(consonants(word)) > 2 else f"word:{word}")
        if len(word) >= 4:
            keys |= {f"start:{word[:4]}", f"end:{word[-4:]}"}
    if len(words) > 1:  # for short words, and names made only of common ones
        keys.add(f"outline:{' '.join(sorted(word[:2] for word in words))}")
    if len(whole) <= 6:
        keys.add(f"initials:{whole}")
    return keys
