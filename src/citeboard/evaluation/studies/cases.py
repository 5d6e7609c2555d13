"""A study's cases. What a worker is given is kept apart from what it is scored by."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from citeboard.board.tasks import checked_question
from citeboard.evaluation.files import read_object, resolved
from citeboard.evaluation.rubrics import Criterion, Rubric, load_rubric
from citeboard.evaluation.sources import TASK_FILE
from citeboard.evaluation.studies.corpora import Corpora, Corpus
from citeboard.evaluation.studies.design import Design, Scorer, checked_scorer
from citeboard.evaluation.studies.expectations import expected_of
from citeboard.evaluation.studies.rows import Row, column, plain, read_rows
from citeboard.evaluation.studies.scorers import Evidence, Key, check_key, folded
from citeboard.evaluation.tasks import documents_folder, list_tasks, load_task
from citeboard.records.errors import Error
from citeboard.records.hashing import content_key
from citeboard.records.runs import Task

_NO_ANSWER = ("not_found", "not found")


class Prompt(NamedTuple):
    """All that a worker may see of a case."""

    question: str
    corpus: Corpus
    deliverables: tuple[str, ...] = ()

    @property
    def digest(self) -> str:
        return content_key(self.question, self.corpus.key, self.deliverables)


class Case(NamedTuple):
    id: str
    prompt: Prompt
    key: Key
    slices: dict[str, str]

    @property
    def digest(self) -> str:
        """Two results are of the same case only if it was asked and scored alike."""
        return content_key(self.prompt.digest, self.key)[:16]


def load_cases(design: Design, folder: Path, corpora: Corpora) -> list[Case]:
    """`folder` is the study file's."""
    paths, cases = [beside(folder, name) for name in design.dataset], list[Case]()
    shared = (beside(folder, design.documents),) if design.documents else ()
    for path, label in zip(paths, _labels(paths), strict=True):
        if path.is_dir() or path.suffix.lower() == ".json":
            own = list(_tasks(path, design, corpora))
        else:
            usual = shared or tuple(one for one in [path.parent / "documents"] if one.is_dir())
            rows = enumerate(read_rows(path), 1)
            own = [
                _case(row, number, design, corpora.of(_named(row, path.parent, shared) or usual))
                for number, row in rows
            ]
        for case in own:
            labelled = case._replace(id=f"{label}/{case.id}", slices={"dataset": label} | case.slices)
            cases.append(labelled if len(paths) > 1 else case)
    _check_distinct(cases)
    for name in (name for name in design.slices if not any(case.slices.get(column(name)) for case in cases)):
        raise Error(f"No case has a “{name}” to slice by. Name a column of the dataset, or take it out of “slices”.")
    return cases


def beside(folder: Path, name: str) -> Path:
    return resolved(name if name.startswith("~") else folder / name.replace("\\", "/"))


def _labels(paths: Sequence[Path]) -> list[str]:
    for labels in ([path.stem for path in paths], [path.parent.name for path in paths]):
        if len(set(labels)) == len(paths):
            return labels
    return [str(number) for number in range(1, len(paths) + 1)]


def _tasks(path: Path, design: Design, corpora: Corpora) -> Iterator[Case]:
    if set(design.scorers) - {"rubric"}:
        raise Error(f"The tasks in {path} can be scored only by their rubrics. Leave “scorers” out.")
    for listed in list_tasks(path):
        task = load_task(listed, corpora.shelf)
        origin = documents_folder(task.folder, str(read_object(task.folder / TASK_FILE).get("docs_dir") or "").strip())
        prompt = Prompt(task.instructions, corpora.of((origin,)), task.deliverables)
        key = Key(("rubric",), rubric=load_rubric(task.folder), pass_mark=design.pass_mark)
        yield Case(task.id, prompt, key, {"work type": task.work_type})


def _named(row: Row, folder: Path, shared: tuple[Path, ...]) -> tuple[Path, ...]:
    """A case's own documents, which are in the study's folder of documents or beside the dataset."""
    places = [*shared, folder / "documents", folder]

    def found(name: str) -> Path:
        paths = [beside(place, name) for place in places]
        return next((path for path in paths if os.path.exists(path)), paths[-1])  # noqa: PTH110 (never raises)

    return tuple(map(found, row.texts("documents", parted=True)))


def _case(row: Row, number: int, design: Design, corpus: Corpus) -> Case:
    if not (question := " ".join(row.texts("question"))):
        raise Error(f"{row.place} has no “question”. Write one, or delete the row.")
    choices = row.texts("choices", parted=True)
    if len(choices) > len(ascii_uppercase):
        raise Error(f"{row.place} has more choices than there are letters. Give at most {len(ascii_uppercase)}.")
    question += "".join(f" ({letter}) {choice}" for letter, choice in zip(ascii_uppercase, choices, strict=False))
    question = checked_question(question, f"question ({row.place})")
    named = [checked_scorer(name, row.place) for name in row.texts("scorers", parted=True)]
    usual: list[Scorer] = ["choice" if choices else "exact"]
    scorers = tuple(sorted(set(named or design.scorers or usual)))
    expected = tuple(expected_of(row, scorers))
    is_unanswerable = row.fields.get("expected", "") is None or any(one.casefold() in _NO_ANSWER for one in expected)
    key = Key(
        scorers,
        expected=() if is_unanswerable else expected,
        is_unanswerable=is_unanswerable,
        choices=tuple(map(folded, choices)),
        evidence=tuple(_evidence(row)) if "citation" in scorers else (),
        rubric=_rubric(row, question, expected, is_unanswerable) if "rubric" in scorers else None,
        tolerance=design.tolerance if "numeric" in scorers else 0,
        overlap=design.overlap if "citation" in scorers else 0,
        pass_mark=design.pass_mark if "rubric" in scorers else 1,
    )
    check_key(key, row.place)
    if "citation" in scorers and not corpus.files:
        raise Error(f"{row.place} is scored by citation, and has no documents. Name them as “documents”.")
    slices = {name: value for name in map(column, design.slices) if (value := ", ".join(row.texts(name)))}
    slices.setdefault("answerable", "no" if is_unanswerable else "yes")
    return Case(" ".join(row.texts("id")) or str(number), Prompt(question, corpus), key, slices)


def _evidence(row: Row) -> Iterator[Evidence]:
    for one in row.items("evidence", parted=True):
        quote, document = (one.get("quote"), one.get("document")) if isinstance(one, dict) else (one, "")
        if not (isinstance(quote, str) and any(map(str.isalnum, quote))):
            raise Error(f"{row.place} has evidence with no quote. Give the words that should be cited.")
        yield Evidence(plain(quote), plain(document or ""))


def _rubric(row: Row, question: str, expected: Sequence[str], is_unanswerable: bool) -> Rubric | None:
    texts = list(row.texts("rubric", parted=True))
    if not texts and is_unanswerable:
        texts = ["PASS if it says that the answer was not found. FAIL if it gives an answer."]
    elif not texts and expected:
        texts = [f"PASS if it gives this answer, and no other that conflicts with it: {' or: '.join(expected)}"]
    criteria = [Criterion(str(number), f"Criterion {number}", text) for number, text in enumerate(texts, 1)]
    return Rubric(question, "", criteria) if criteria else None


def _check_distinct(cases: Sequence[Case]) -> None:
    ids, asked = set[str](), dict[tuple[Task, str], str]()
    for case in cases:
        if case.id in ids:
            raise Error(f"Two cases have the id “{case.id}”. Give each its own.")
        ids.add(case.id)
        gist = Task("ask", checked_question(case.prompt.question)).gist, case.prompt.corpus.key
        if (first := asked.setdefault(gist, case.id)) != case.id:
            raise Error(
                f"Cases {first} and {case.id} ask the same of the same documents, and would count as two. "
                "Delete one, and use “repetitions”."
            )
