import pytest

from citeboard.runtimes.governing.claims import claims_in
from citeboard.runtimes.governing.inventions import Shown
from citeboard.workers.answering import AnswerRequest
from citeboard.workers.examining import ExaminationRequest
from citeboard.workers.sources import Source, Sources

TEXTS = [
    "The tenant shall pay rent of $4,150 a month, and a service charge of $380.",
    "The deposit is $1,284,500 and is due on 14 March 2025, with interest at a margin of 425 bps.",
    "Either party may end this lease by giving ninety days of notice in writing to the other party.",
    "The lease starts on 3 June 2024 and runs for 18 months.",
    "Die Kündigungsfrist beträgt fünfundvierzig Tage.",
]
SOURCES = Sources(("Lease",), tuple(Source(0, text) for text in TEXTS), ("",))
ASKED = AnswerRequest("Is the cap $77,000?", SOURCES, whole=True)


def judged(request, reply):
    claims = claims_in(request, request.reply_type.model_validate(reply))
    return [Shown(request, SOURCES).judge(claim) for claim in claims]


@pytest.mark.parametrize(
    ("text", "cited", "finding"),
    [
        ("Rent is $4,150.", [1], "held"),
        ("The margin is 4.25%.", [2], "held"),
        ("Zenith Holdings has two duties.", [1], "held"),
        ("A year's rent is {{ $4,150 * 13 }}.", [1], "held"),
        ("The cap should be $2,750,000.", [1], "held"),
        ("Rent is $4,150.", [3], "uncited"),
        ("Rent is $4,150.", [], "uncited"),
        ("The deposit is $1.3 million.", [1], "uncited"),
        ("The margin is 4.25%.", [1], "uncited"),
        ("Notice is 90 days.", [1], "uncited"),
        ("Notice is 45 days.", [5], "uncited"),
        ("The deposit is due on March 14, 2025.", [1], "uncited"),
        ("It ends on 3 December 2025.", [4], "uncited"),
        ("Together they are $4,530, and rent is $49,800 a year.", [1], "uncited"),
        ("It has 7 parts, and nothing sets a cap of $77,000.", [1], "uncited"),
        ("It says “either party may end this lease by giving notice in writing”.", [1], "uncited"),
        ("Rent is $4,900.", [1], "invented"),
        ("The deposit is $9 million.", [2], "invented"),
        ("The deposit is nine million dollars.", [2], "invented"),
        ("The margin is 7.35%.", [2], "invented"),
        ("Notice is 75 days.", [3], "invented"),
        ("The deposit is due on 14 April 2025.", [2], "invented"),
        ("The deposit is due on 14 March 2031.", [2], "invented"),
        ("It says “landlord waives every claim for arrears”.", [3], "invented"),
        ("Rent is $4,150.", [1, 6], "invented"),
    ],
)
def test_invention_is_told_from_a_missing_citation(text, cited, finding):
    assert judged(ASKED, {"state": "found", "claims": [{"text": text, "passages": cited}]}) == [finding]


def test_outside_knowledge_is_no_invention():
    request = ExaminationRequest("Review it.", "", (), SOURCES, True, (), ())
    found = {"topic": "Cap", "text": "The statute caps it at $61,700.", "passages": [1], "severity": "low"}
    findings = [found | {"kind": kind} for kind in ("outside", "fact")]
    assert judged(request, {"findings": findings}) == ["held", "invented"]
