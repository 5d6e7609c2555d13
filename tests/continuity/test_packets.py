import json
from dataclasses import replace
from random import Random

import docx
import pytest

from citeboard import Error
from citeboard.continuity import HandoffPacket, SectionPacket, Window, section_packet, validate, windows
from tests.support.structured import invented_clauses

TEXT = "“Fee” means the charge.\n\n" + "\n\n".join(f"{clause} The Fee applies." for clause in invented_clauses(12))


@pytest.fixture(scope="module")
def made():
    return windows(TEXT, 1500)


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "x" * 5000,
        "  a\r\n\r\nb \r\n" * 99,
        "\ufeffone\x0c" + " " * 900 + "two\0\ud800\n",
        "租金。" * 400,
        "Same.\n\n" * 300,
    ],
    ids=range(6),
)
def test_windows_fit_and_join_to_give_the_text(text):
    made = windows(text, 300)
    validate(made, text)
    assert "".join(window.text for window in made) == text
    for words, packet in made:
        assert words == text[packet.start : packet.end]
        assert len(words) <= 300
        assert HandoffPacket.from_json(packet.to_json()) == packet


def test_a_packet_hands_over_what_came_before(made):
    assert made[-2].text.endswith(made[-1].packet.overlap.removeprefix("…"))
    assert made[-1].packet.definitions == (("Fee", "“Fee” means the charge."),)


def test_a_file_is_read_by_its_format(tmp_path):
    document = docx.Document()
    document.add_paragraph("The rent is $4,000.")
    document.save(path := tmp_path / "lease.docx")
    (window,) = windows(path)
    assert window.text.strip() == "The rent is $4,000."
    validate([window], path)


def test_bad_input_is_refused(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"no")
    for arguments, cause in (([tmp_path / "b.txt"], "opened"), ([tmp_path / "a.pdf"], "read"), (["a", 0], "small")):
        with pytest.raises(Error, match=cause):
            windows(*arguments)
    assert windows(" ") == []
    validate([], " ")


def test_every_other_sequence_of_the_windows_is_refused(made):
    random = Random(1)
    others = [made[:count] for count in range(len(made))] + [[*made, made[-1]]]
    others += [made[:at] + made[at + 1 :] for at in range(len(made))]
    others += [random.choices(made, k=len(made)) for _ in range(30)]
    others += [random.sample(made, len(made)) for _ in range(30)]
    others.append([*made[:-1], windows(TEXT.replace("charge", "rebate"), 1500)[-1]])
    for other in others:
        if other != made:
            with pytest.raises(Error):
                validate(other)


def changed(text, at):
    return text[:at] + chr(ord(text[at]) ^ 1) + text[at + 1 :]


def test_any_changed_character_of_the_text_is_caught(made):
    for at in Random(2).sample(range(len(made[0].text)), 40):
        with pytest.raises(Error, match="changed"):
            validate([Window(changed(made[0].text, at), made[0].packet), *made[1:]])
    with pytest.raises(Error, match="changed"):
        validate(made, TEXT + " ")


@pytest.fixture(params=["window", "section"])
def packet(request, made):
    return made[1].packet if request.param == "window" else section_packet("It is due.", ["Rent is $5."])


def test_any_changed_byte_of_a_packet_is_caught(packet):
    data = packet.to_json()
    assert type(packet).from_json(data.encode()) == packet
    for at in range(len(data)):
        with pytest.raises(Error):
            type(packet).from_json(changed(data, at))


def test_an_unknown_version_or_shape_is_refused(packet):
    with pytest.raises(Error, match="version 2"):
        type(packet).from_json(json.dumps({"version": 2}))
    for data in ("", "[]", "[" * 5000, b"\xff", json.dumps(json.loads(packet.to_json()) | {"more": 1})):
        with pytest.raises(Error):
            type(packet).from_json(data)


@pytest.mark.parametrize("room", [0, 2, 50, 2000])
def test_a_section_packet_fits_its_room_and_counts_what_it_leaves_out(room):
    claims = [f"Claim number {number} holds." for number in range(200)]
    packet = section_packet(TEXT, claims, room=room)
    assert room - 30 < len(packet.tail) + sum(map(len, packet.claims)) <= room
    assert TEXT.endswith(packet.tail.removeprefix("…"))
    assert list(packet.claims) == claims[packet.omitted :]


def test_section_packets_form_a_chain():
    first = section_packet("One.", ["A."])
    second = section_packet("Two.", ["B."], first)
    SectionPacket.from_json(second.to_json()).validate(first, "Two.")
    for previous, text in ((None, "Two."), (second, "Two."), (section_packet("Uno.", []), "Two."), (first, "Too.")):
        with pytest.raises(Error):
            second.validate(previous, text)
    with pytest.raises(Error, match="changed"):
        section_packet("Two.", [], replace(first, claims=("Z.",)))
