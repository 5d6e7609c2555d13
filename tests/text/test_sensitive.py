"""The keys here are made up, and put together so that secret scanners leave this file alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard.text.sensitive import find_sensitive

RANDOM = "q7Zr4Lx9Tb2Wm8Kd5Hn3Vc6Jf1Gp0Ys7Ua4E"
PEM = "-----BEGIN RSA PRIVATE" + f" KEY-----\n{RANDOM}\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("kind", "sentence", "secret"),
    [
        ("password", "Password: {}.", "hunter2"),
        ("password", "The data room password is {}, until Friday.", "Blue-Sky!77"),
        ("password", "DB_PASSWORD={}", "swordfish"),
        ("password", '{{"password": "{}"}}', "swordfish"),
        ("password", "postgresql://ada:{}@db.example.com/deals", "s3cret"),
        ("api_key", "Use {} for the upload.", "AKIA" + "IOSFODNN7EXAMPLE"),
        ("api_key", "Use {}.", "sk-ant-" + RANDOM),
        ("api_key", "Use {}.", "ghp_" + RANDOM),
        ("api_key", "Use {}.", "AIza" + RANDOM[:35]),
        ("api_key", "client_secret = '{}'", RANDOM),
        ("api_key", "API key: {}.", RANDOM),
        ("private_key", "Here:\n{}\nThanks", PEM),
        ("token", "https://example.com/room?id=4&access_token={}&page=2", RANDOM),
        ("token", "Authorization: Bearer {}", RANDOM),
        ("token", "Cookie {}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("email", "Write to {}.", "jürgen.o+deal@mail.example.co.uk"),
        ("phone", "Call {} today.", "(212) 555-0142"),
        ("phone", "Call {}.", "+44 20 7946 0958"),
        ("phone", "Tel.: {}", "030 1234567"),
        ("ssn", "Her number is {}.", "078-05-1120"),
        ("ssn", "SSN: {}", "078051120"),
        ("card", "Charge {}, please.", "4111 1111 1111 1111"),
        ("card", "Charge {}.", "378282246310005"),
        ("iban", "Pay {} BIC WESTGB22", "GB82 WEST 1234 5698 7654 32"),
        ("iban", "IBAN:{}", "DE89370400440532013000"),
    ],
)
def test_it_finds_exactly_the_sensitive_part(kind, sentence, secret):
    text = sentence.format(secret)
    [found] = find_sensitive(text)
    assert (found.kind, text[found.start : found.end]) == (kind, secret)
    assert (found.category == "personal") == (kind in ("email", "phone", "ssn", "card", "iban"))


@pytest.mark.parametrize(
    "text",
    [
        "Password: Customer shall keep it confidential. The password is case-sensitive.",
        "password = ${DB_PASSWORD}; api_key: <your key>; Password: [***]; Password: ________",
        "Trade secret: information that is not known. A token is non-transferable.",
        "Payable to bearer notwithstanding-anything-herein. A risk-weighted-assets-calculation-2024 is due.",
        "Charge 4111 1111 1111 1112, or pay GB82 WEST 1234 5698 7654 33.",
        "EIN 13-3456789, accession 0001045810-24-000029, invoice no. 212-555-0142, 000-12-3456.",
        "Sales rose +12.5% to +1,234,567 in 2021 2022 2023 2024; the ratio was 0.4111111111111111.",
        "Telephone: [***]. Mobile 2023 2022 revenue. 100 units @ 4.25 each.",
    ],
)
def test_ordinary_text_raises_no_alarm(text):
    assert find_sensitive(text) == []


PIECES = ["password=", "a1b2c3d4e5", "@", "x.com", "://", "u:", " ", "+1 ", "212-555-0142", "İ", "٤", "token:", "\n"]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_findings_are_in_order_and_never_overlap(text):
    edges = [edge for found in find_sensitive(text) for edge in (found.start, found.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
