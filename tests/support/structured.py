"""Documents with their structure found, from a few lines of text."""

import random

from citeboard.documents.builder import ContentBuilder
from citeboard.documents.readers.markdown import read_markdown
from citeboard.documents.readers.plain import read_plain
from citeboard.documents.structure import find_structure

_WORDS = "pay deliver notice goods costs within period written consent records audit insure premises account"


def plain(*paragraphs):
    return find_structure(read_plain("\n\n".join(paragraphs)))


def markdown(text):
    return find_structure(read_markdown(text))


def numbered(clauses):
    """As Word would give it: each clause has an automatic number."""
    builder = ContentBuilder("docx")
    for index, clause in enumerate(clauses):
        number = f"{index // 20 + 1}.{index % 20 + 1} "
        builder.add(number + clause, automatic=len(number))
    return find_structure(builder.finish())


def span(content, words, occurrence=0):
    start = -1
    for _ in range(occurrence + 1):
        start = content.text.index(words, start + 1)
    return start, start + len(words)


def words_of(content, thing):
    return content.text[thing.start : thing.end]


def sentences(content):
    return [words_of(content, passage) for passage in content.passages]


def invented_clauses(count, seed=1):
    draw = random.Random(seed)
    return [
        " ".join(
            f"The Supplier shall {' '.join(draw.choices(_WORDS.split(), k=draw.randint(8, 30)))}." for _ in range(3)
        )
        for _ in range(count)
    ]
