import base64
import re

import pytest

from citeboard.documents.reading import read_file
from citeboard.records.content import Kind
from tests.support.containers import compound_file, message, outlook_item
from tests.support.reading import content_of, states_of, texts

HEADER_LINES = 4


def raw(body, content_type="text/plain"):
    return (
        f"From: a@x.example\nTo: b@x.example\nDate: soon\nSubject: Fees\nContent-Type: {content_type}\n\n".encode()
        + body
    )


def own_and_quoted(mail):
    content = content_of("a.eml", bytes(mail))
    own = texts(content, *set(Kind) - {Kind.QUOTED})[HEADER_LINES:]
    return " ".join(own), " ".join(" ".join(texts(content, Kind.QUOTED)).split())


def test_headers_are_text_and_the_date_is_the_senders():
    content = content_of("a.eml", bytes(message("It is €50.", subject="Frais d’agence")))
    assert texts(content) == [
        "From: Zoë Hart <zoe@lender.example>",
        "To: ann@borrower.example",
        "Date: Tue, 25 Mar 2025 23:30:00 -0500",
        "Subject: Frais d’agence",
        "It is €50.",
    ]
    assert (content.title, content.date) == ("Frais d’agence", "2025-03-25")


def test_careless_headers():
    mail = "From: Zoë <<z@\nSubject: =?bogus?q?Fee?= é =?utf-8?q?=C3?=\n =?utf-8?q?=A9?=\nDate: 99 Foo\n\nHello."
    content = content_of("a.eml", mail.encode())
    assert (texts(content)[0], content.title, content.date) == ("From: Zoë <<z@", "Fee é é", "")


def test_a_hard_wrapped_sentence_is_one_passage():
    body = "The agency fee that we agreed on the call last Thursday with the\nBank is $50,000 a year. Please confirm."
    content = content_of("a.eml", bytes(message(body)))
    passage = content.passages[HEADER_LINES]
    assert content.text[passage.start : passage.end] == body.removesuffix(" Please confirm.")


@pytest.mark.parametrize(
    ("options", "body"), [("", b"Fees are \n From now due.\n-- \nAnn"), ("; delsp=yes", b"Fees are Fr \nom now due.")]
)
def test_flowed_text_is_joined(options, body):
    assert "Fees are From now due." in texts(content_of("a.eml", raw(body, f"text/plain; format=flowed{options}")))


@pytest.mark.parametrize(
    "history",
    [
        "On Mon, 24 Mar 2025 at 09:00, Ann <ann@x.example> wrote:\n> It is $40.",
        "On Mon, 24 Mar 2025 at 09:00, Ann Example of the Borrower <\nann@x.example> wrote:\n\n>> Old.\n> It is $40.",
        "On 24 Mar 2025, at 09:00, Ann wrote:\n\nIt is $40.",
        "Am 24.03.2025 um 09:00 schrieb Ann:\n> It is $40.",
        "-----Original Message-----\nFrom: Ann\n\nIt is $40.",
        "From: Ann\nSent: Monday\nTo: Zoë\nSubject: Fees\n\nIt is $40.",
        "De : Ann\nEnvoyé : lundi\nObjet : Frais\n\nIt is $40.",
        "---------- Forwarded message ---------\nFrom: Ann\n\nIt is $40.",
        "Begin forwarded message:\n\nIt is $40.",
    ],
)
def test_history_is_told_apart(history):
    assert own_and_quoted(message(f"It is $50.\n{history}")) == (
        "It is $50.",
        " ".join(re.sub("(?m)^>+", "", history).split()),
    )


def test_answers_between_quotations_are_the_authors_own():
    body = "On 24 Mar 2025, Ann wrote:\n> Fee?\n50\n\n> Term?\nFive years."
    assert own_and_quoted(message(body)) == ("50 Five years.", "On 24 Mar 2025, Ann wrote: Fee? Term?")


@pytest.mark.parametrize(
    "body",
    [
        "> 5% of revenue needs consent.",
        "From: Rotterdam\n\nTo: Lagos\n\nDate: 4 May",
        "On 3 May the Bank wrote:\n\nIt would not pay.",
    ],
)
def test_what_only_looks_like_history_is_not(body):
    assert own_and_quoted(message(body)) == (" ".join(body.split()), "")


@pytest.mark.parametrize(
    "history",
    [
        "<div>On 24 Mar 2025, Ann wrote:<br></div><blockquote>It is $40.</blockquote>",
        "<hr><div><b>From:</b> Ann<br><b>Sent:</b> Monday<br><b>Subject:</b> Fees</div><p>It is $40.</p>",
        "<table><tr><td>From:<td>Ann<tr><td>Date:<td>Monday<tr><td>Subject:<td>Fees</table><p>It is $40.</p>",
    ],
)
def test_history_in_html(history):
    own, quoted = own_and_quoted(message("Not shown.", html=f"<p>It is $50.</p>{history}"))
    assert own == "It is $50."
    assert quoted.endswith("It is $40.")


def test_the_plain_version_stands_in_for_html_without_text():
    assert own_and_quoted(message("It is $50.", html="<img src='cid:1'>")) == ("It is $50.", "")


def test_a_table_in_a_message_has_its_headers():
    html = "<table><tr><th>Item<th>Fee<tr><td>Agency<td>$50</table>"
    assert content_of("a.eml", bytes(message(html=html))).tables[0].columns == ("Item", "Fee")


def test_padded_quoted_printable_lines_are_joined():
    mail = raw(b"The ba= \t\nnk pays =E2=82=AC5.", "text/plain\nContent-Transfer-Encoding: quoted-printable")
    assert texts(content_of("a.eml", mail))[-1] == "The bank pays €5."


def test_a_declared_character_set_is_used():
    assert "Аренда" in content_of("a.eml", raw("Аренда".encode("koi8-r"), "text/plain; charset=koi8-r")).text


def test_a_misstated_character_set_is_reported_and_the_rest_is_read():
    content = content_of("a.eml", raw("Société pays ".encode() + b"\xa350.", "text/plain; charset=utf-8"))
    assert texts(content)[-1] == "Société pays \ufffd50."
    assert "line 1" in content.unread[0].reason


def test_attachments_are_documents_with_safe_names_of_their_own():
    mail = message(attachments=[("../é.txt", b"One."), ("é.txt", b"Two."), ("~$a.docx", b"x"), ("empty.pdf", b"")])
    mail.add_attachment(message(subject="Re: a/b", attachments=[("c.txt", b"Three.")]))
    mail.add_attachment(b"\x89PNG\r\n", maintype="image", subtype="png", disposition="inline", filename="logo.png")
    mail.add_attachment("Аренда", charset="koi8-r", filename="d.txt")
    documents = read_file("a.eml", bytes(mail))
    assert [(parsed.member, parsed.state) for parsed in documents] == [
        ("", "read"),
        ("é.txt", "read"),
        ("é (2).txt", "read"),
        ("empty.pdf", "failed"),
        ("Re a b.eml", "read"),
        ("Re a b.eml/c.txt", "read"),
        ("d.txt", "read"),
    ]
    assert (documents[2].source, documents[-1].content.text.strip()) == (b"Two.", "Аренда")
    assert content_of("again.eml", documents[4].source) == documents[4].content


def test_an_attached_message_in_base64():
    inner = base64.encodebytes(bytes(message("It is $50.")))
    body = b"--b\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n" + inner + b"--b--"
    assert texts(read_file("a.eml", raw(body, "multipart/mixed; boundary=b"))[1].content)[-1] == "It is $50."


def test_a_message_that_is_cut_off_says_so():
    whole = bytes(message(attachments=[("a.txt", b"Rent is due. " * 99)]))
    assert not content_of("a.eml", whole).unread
    documents = read_file("a.eml", whole[:-400])
    assert "cut off" in documents[0].content.unread[0].reason
    assert documents[1].state == "failed"


def test_an_encrypted_body_is_reported_unread():
    assert "encrypted" in content_of("a.eml", raw(b"AAAA", "application/pkcs7-mime")).unread[0].reason


def mailbox(*mails):
    return b"".join(b"From zoe@lender.example Tue Mar 25 23:30:00 2025\n" + bytes(mail) + b"\n" for mail in mails)


def test_a_mailbox_keeps_its_members_when_mail_is_appended():
    mails = [message("Hi.\n\n>From May.\n\nFrom June on\nRent: $5"), message(attachments=[("a.txt", b"Rent.")])]
    before = read_file("Inbox", mailbox(*mails))
    assert [parsed.member for parsed in before] == [
        "2025-03-25 233000 Fees.eml",
        "2025-03-25 233000 Fees (2).eml",
        "2025-03-25 233000 Fees (2).eml/a.txt",
    ]
    assert before[0].content.text.endswith("Hi.\n\nFrom May.\n\nFrom June on\nRent: $5")
    assert read_file("Inbox", mailbox(*mails, message("More.")))[:3] == before


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_a_mailbox_with_other_line_ends(line_end):
    data = mailbox(message("One."), message("Two."))
    assert states_of("a.mbox", data.replace(b"\n", line_end)) == states_of("a.mbox", data)


def test_an_outlook_message_with_recipients_attachments_and_an_embedded_message():
    embedded = outlook_item({0x0037: "Earlier", 0x1013: "<p>Аренда</p>".encode("cp1251"), 0x3FDE: 1251}, 24)
    children = {
        "__recip_version1.0_#00000000": outlook_item({0x3001: "Ann", 0x39FE: "ann@x.example", 0x0C15: 1}, 8),
        "__recip_version1.0_#00000001": outlook_item({0x3001: "Bo", 0x3003: "/O=EXCHANGE/CN=BO", 0x0C15: 2}, 8),
        "__attach_version1.0_#00000000": outlook_item({0x3707: "é.txt", 0x3701: b"Rent.", 0x3705: 1}, 8),
        "__attach_version1.0_#00000001": outlook_item({0x3705: 5}, 8, {"__substg1.0_3701000D": embedded}),
        "__attach_version1.0_#00000002": outlook_item({0x3707: "logo.png", 0x3701: b"x", 0x3712: "id"}, 8),
    }
    properties = {
        0x0037: "Fées",
        0x0C1A: "Zoë",
        0x5D01: "z@x.example",
        0x1000: "It is €50.",
        0x0039: 133873776000000000,
    }
    data = compound_file(outlook_item(properties, children=children))
    mail, attachment, earlier = read_file("a.MSG", data)
    assert texts(mail.content) == [
        "From: Zoë <z@x.example>",
        "To: Ann <ann@x.example>",
        "Cc: Bo",
        "Date: Tue, 25 Mar 2025 12:00:00 +0000",
        "Subject: Fées",
        "Attachments: é.txt, Earlier.eml",
        "It is €50.",
    ]
    assert (attachment.member, attachment.source) == ("é.txt", b"Rent.")
    assert texts(earlier.content) == ["Subject: Earlier", "Аренда"]
    assert read_file("a.msg", data)[2].source == earlier.source


def test_an_outlook_body_in_rich_text_only_is_reported_unread():
    content = content_of("a.msg", compound_file(outlook_item({0x0037: "Fees", 0x1009: b"LZFu"})))
    assert "rich text" in content.unread[0].reason


def test_a_page_saved_as_a_single_file_is_a_page():
    body = b"--b\nContent-Type: text/html\n\n<p>Rent is due.</p>\n--b--"
    assert content_of("a.doc", raw(body, "multipart/related; boundary=b")).text == "Rent is due."
