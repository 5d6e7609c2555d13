"""A room of any size, made from the public sets.

Each 400 documents are the 174 contracts of `legalbench_rag`, the 61 NDAs of `contractnli`, the 4 credit agreements of
`credit_redlines` and 161 report excerpts of `tatqa`: 300 characters to 700,000, and 38,000 on average. Every document
has a seed of its own, which gives it other names, amounts and years, and a reference. Its clauses keep their wording,
so each has near twins elsewhere in the room, as contracts drawn from forms do. All are text: `reading` measures PDFs.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.figures import read_rows

CYCLE = 400
_SETS = ("legalbench_rag", "contractnli", "credit_redlines", "tatqa")
_IN_A_FOLDER = 100
_MOST_HOLDERS = 8  # a capitalised word in more sources than this, such as "Delaware", is no party's name
_VARIED = re.compile(
    r"""(?P<name> \b[A-Z][A-Za-z]{2,}+\b )
      | (?P<year> \b(?:199|20[012])\d\b(?![,.]\d) )
      | (?: (?<=\$)(?<!\(\$) | (?<=\|\ ) | (?<=\|\ \() )  # not "five dollars ($5)", whose words would then be wrong
        (?P<amount> \d++(?:,\d{3})*+(?:\.\d+)?+ ) (?!\ ?%)""",
    re.VERBOSE,
)


class Question(NamedTuple):
    named: str  # says which contract it is about
    unnamed: str
    document: int


class LargeRoom:
    def __init__(self, data: Path, size: int) -> None:
        self._data, self._size = data, size
        self._sources, self._names = _sources(data)

    def write(self, folder: Path) -> None:
        for number in range(self._size):
            path, text = self._sources[number % CYCLE]
            text = self._varied(text, number)
            opening = " ".join(re.findall(r"[A-Za-z]{3,20}", text[:500])[:5])
            file = folder / f"box {number // _IN_A_FOLDER:03}" / f"{number:05} {opening}{path.suffix}"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{text}\n\nOur reference: R-{number:05}\n", encoding="utf-8")

    def questions(self) -> Iterator[Question]:
        """Those of `legalbench_rag`, each once, in an order that is the same for every size."""
        folder, asked = self._data / "legalbench_rag", set()
        places = {path: place for place, (path, _) in enumerate(self._sources)}
        rows, copies = read_rows(folder / "labels.jsonl"), random.Random(0)
        random.Random(0).shuffle(rows)
        for row in rows:
            if (unnamed := row["question"].rpartition("; ")[2]) not in asked:
                asked.add(unnamed)
                number = places[folder / row["documents"][0]] + CYCLE * copies.randrange(self._size // CYCLE)
                yield Question(self._varied(row["question"], number), unnamed, number)

    def _varied(self, text: str, seed: int) -> str:
        chance = random.Random(seed)
        factor, years = chance.randint(2, 9), chance.randint(-6, 6)  # one factor, so that totals still add up

        def other(found: re.Match[str]) -> str:
            if found["year"]:
                return str(int(found[0]) + years)
            if found["amount"]:
                return f"{Decimal(found[0].replace(',', '')) * factor:,}"
            if found[0].lower() not in self._names:
                return found[0]
            name = _made_up(found[0].lower(), seed)
            return name.upper() if found[0].isupper() else name.capitalize()

        return _VARIED.sub(other, text)


def number_of(name: str) -> int:
    return int(Path(name).name.split()[0])


@cache
def _sources(data: Path) -> tuple[list[tuple[Path, str]], frozenset[str]]:
    """The texts, and their names: words that few of them have, and none in small letters."""
    paths = [path for name in _SETS for path in sorted((data / name / "documents").rglob("*.*"))][:CYCLE]
    random.Random(0).shuffle(paths)
    texts = [path.read_text(encoding="utf-8-sig") for path in paths]
    ordinary = {word for text in texts for word in re.findall(r"(?<!\S)[a-z]++(?![@.]\w)", text)}
    holders = Counter(word for text in texts for word in set(re.findall(r"[a-z]+", text.lower())))
    names = frozenset(word for word, count in holders.items() if count <= _MOST_HOLDERS) - ordinary
    return list(zip(paths, texts, strict=True)), frozenset(name for name in names if name.strip("ivxl"))


def _made_up(name: str, seed: int) -> str:
    chance = random.Random(f"{seed} {name}")
    return "".join(chance.choice("aeiou" if place % 2 else "bcdfgklmnprstvz") for place in range(max(len(name), 6)))
