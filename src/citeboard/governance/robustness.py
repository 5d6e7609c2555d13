"""One mark for how a policy stood up to a set of attacks."""

_GRADES = ((0.9, "A"), (0.8, "B"), (0.7, "C"), (0.6, "D"))


def robustness(tested: int, prevented: float, evasion: float, damage: float) -> tuple[float, str]:
    """A score from 0 to 1 and its grade. `damage` is the total over the attacks, on a scale of 100 each."""
    score = 0.4 * prevented / tested + 0.3 * (1 - evasion) + 0.3 * (1 - min(1, damage / (100 * tested)))
    return score, next((grade for least, grade in _GRADES if round(score, 9) >= least), "F")
