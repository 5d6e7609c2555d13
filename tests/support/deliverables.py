"""Answers built by hand, and written files read back."""

import io
import zipfile

import openpyxl
from lxml import etree

from citeboard.outputs import deliverables
from citeboard.records.results import Answer, Calculation, Citation, Claim, Coverage, Decision, Usage

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def cited(quote, document="lease.docx", locator="§ 4.1"):
    return Citation(document=document, start=0, end=len(quote), quote=quote, locator=locator, page=None, version=1)


RENT = cited("The Tenant shall pay rent of $4,000 a month.")
YEARLY = Calculation(expression="$4,000 * 12", result="$48,000", formula="4000*12", value=48000)


def claim(text, *citations, style="paragraph", **more):
    more = {"verified": bool(citations), "basis": "documents" if citations else "judgement"} | more
    return Claim(id="c9f3e1a7", text=text, citations=list(citations), style=style, **more)


def row(columns, cells, *citations, **more):
    return claim(" | ".join(cells), *citations, style="row", columns=columns, cells=cells, **more)


def field(label, value, *citations, **more):
    return claim(f"{label}: {value}", *citations, style="field", cells=[label, value], **more)


def correction(value):
    return Decision(verdict="correct", by="Ada", at="2025-03-05T09:00:00Z", value=value, note=None, reopened=False)


def answer(*claims, **more):
    coverage = Coverage(documents=2, chosen=[], passages=9, whole=True, retrieval="keywords", unread=[])
    fields = {
        "run": "r4711",
        "command": "ask",
        "task": "What is the rent?",
        "model": "agent",
        "runtime": "swarm",
        "effort": None,
        "started": "2025-03-04T10:00:00Z",
        "outcome": "completed",
        "reason": None,
        "usage": Usage(),
        "coverage": coverage,
        "stale": False,
        "outdated": False,
        "state": "found",
        "answer": "",
        "claims": list(claims),
        "citations": [],
        "gaps": [],
        "rejected": [],
    }
    return Answer(**fields | more)


def memo():
    fees = ["Item", "Amount", "Clause"]
    return answer(
        claim("Rent under the lease", style="title"),
        field("To", "Tobias Wren"),
        field("Date", "[date of sending]"),
        claim("Conclusion", style="heading"),
        claim("The rent is **$4,000** a month.", RENT),
        claim("That is $48,000 a year.", RENT, style="sentence", calculations=[YEARLY]),
        claim("It rises by 9%.", cited("Rent is reviewed yearly.", locator="§ 4.2"), unsupported=["9%"]),
        claim("Ask for a cap.", style="numbered"),
        claim("Ask for a break.", style="numbered"),
        claim("Payments", style="heading"),
        row(fees, ["Yearly rent", "$48,000", "2.10"], RENT, calculations=[YEARLY]),
        row(fees, ["Deposit", "$8,000.50", "2.9"], cited("The deposit is $8,000.50.", "side letter.pdf", "p. 2")),
        claim("Next steps", style="subheading"),
        claim("Write to the landlord.", style="numbered"),
        claim("Stamp duty may be due.", style="bullet", basis="outside"),
        claim("2.1 The Tenant shall pay to [account number]:", style="numbered"),
        claim("(a) the rent; and", style="numbered"),
        claim("(i) interest on it.", style="numbered"),
    )


def written(result, ending, template=None):
    return deliverables.render(deliverables.from_result(result), ending, template)


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def paragraphs(data, part="word/document.xml"):
    root = etree.fromstring(parts(data)[part])
    return [words for one in root.iter(W + "p") if (words := "".join(one.itertext(W + "t")).strip())]


def workbook(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options)


def saved(office_file):
    office_file.save(file := io.BytesIO())
    return file.getvalue()
