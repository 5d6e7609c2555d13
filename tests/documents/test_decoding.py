import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.reading import content_of, refusal_of

CLEAN = "Société Générale’s fee is €5 000 — “net”.\n\nMüller & Søn pays £3½ for 2 m³ in São Paulo (§ 4, nº 2).\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252"]
)
def test_every_usual_way_of_saving_gives_the_same_text(encoding, line_end):
    assert content_of("fees.txt", CLEAN.replace("\n", line_end).encode(encoding)).text == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "Café",
        "Die Größe der Fläche beträgt 5 m². Änderungen müssen „schriftlich“ erfolgen.",
        "¿Cuándo se pagará la indemnización? ¡Mañana, señor Núñez!",
        "A rescisão e as obrigações são válidas após a notificação.",
        "Þetta er samningur um leigu á íbúð í Reykjavík, og greiðslur eru mánaðarlegar.",
        "Fee ············ £5\nSOCIÉTÉ CRÉÉE À GENÈVE",
        "name\nJosé\nMüller\nSøren\nFrançois\nÞór\nÅsa\nNiccolò\n",
    ],
)
def test_western_languages_are_read_from_windows_1252(text):
    assert content_of("a.txt", text.encode("cp1252")).text == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Арендатор обязан платить арендную плату."),
        ("koi8-r", "Арендатор обязан платить арендную плату."),
        ("cp1253", "Ο μισθωτής καταβάλλει το μίσθωμα."),
        ("gbk", "承租人应当按月支付租金。"),
        ("big5", "承租人應當按月支付租金，並且不得轉租。"),
        ("shift_jis", "賃借人は毎月賃料を支払うものとします。"),
        ("euc_kr", "임차인은 매월 임대료를 지급한다."),
        ("cp1250", "Najemca zobowiązuje się płacić czynsz w złotych."),
        ("cp1250", "Nájemce je povinen platit každý měsíc nájemné včas, který určí smlouva."),
        ("cp1254", "Kiracı her ay kira bedelini ödemekle yükümlüdür."),
        ("mac_roman", "The Société’s fee is “net” of tax."),
        ("cp850", "La société générale paie la rémunération."),
    ],
)
def test_another_encoding_is_refused_and_not_misread(encoding, text):
    refusal = refusal_of("a.txt", f"Lease\n{text}".encode(encoding))
    assert refusal.startswith("failed")
    assert "line 2" in refusal
    assert "Save it as UTF-8" in refusal


def test_mixed_encodings_name_the_line():
    assert "line 2" in refusal_of("a.txt", "Société\n".encode() + "Müller\n".encode("cp1252"))


def test_utf16_cut_in_the_middle_of_a_character_is_refused():
    assert "cut off" in refusal_of("a.txt", CLEAN.encode("utf-16")[:-1])


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize(
    "text", ["<html><p>Fee</p></html>", "From: a\nMIME-Version: 1.0\n\nFee", "BMW pays", "  Fee\xa0\u2028due\f \n\n\n"]
)
def test_a_text_file_keeps_its_own_text_whatever_it_looks_like(name, text):
    assert content_of(name, text.encode("utf-8-sig")).text == text


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from("\n\t ")))
def test_utf8_keeps_every_offset(text):
    assert content_of("a.txt", f"Fee {text}".encode()).text == f"Fee {text}"
