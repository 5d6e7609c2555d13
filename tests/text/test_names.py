import pytest

from citeboard.text.names import blocking_keys, find_names, match_names, name_key

SPELLINGS = [
    ("Acme Corp", "ACME CORP."),
    ("Acme Corp", "AcmeCorp"),
    ("Acme Corp", "Acme Corporation"),
    ("Zenith L.L.C.", "Zenith, Limited Liability Company"),
    ("Société Lumière S.à r.l.", "Societe Lumiere SARL"),
    ("Hale & Dorr", "Hale and Dorr"),
]
VARIANTS = [
    ("Zenith Petrochem LLC", "Zenith Petrochemical L.L.C."),
    ("Acme", "Acme Ltd"),
    ("Acme Inc.", "Acme Corp."),
    ("Northwind Intl Mfg Co", "Northwind International Manufacturing Company"),
    ("Harbour Point Bank", "Harbor Point Bank"),
    ("Blue Water Shipping Intl", "Bluewater Shipping International"),
    ("Kestrel Fund II", "Kestrel Fund 2"),
    ("IBM", "International Business Machines Corp."),
    ("ООО Ромашка", "Romashka LLC"),
    ("Dr. Jane Q. Whitfield", "Whitfield, Jane"),
    ("J. Whitfield", "Jane Whitfield"),
    ("Ms Whitfield", "Jane Whitfield"),
    ("Jane Whitfeild", "Jane Whitfield"),
    ("Bill Okafor", "William Okafor"),
    ("Jürgen Müller", "Juergen Mueller"),
    ("Youssef Haddad", "Yusuf Hadad"),
    ("Дмитрий Орлов", "Dmitry Orlov"),
]
OTHER_PARTIES = [
    ("Acme Holdings", "Acme Trading"),
    ("Acme Holdings Ltd", "Acme Ltd"),
    ("Acme Widgets", "Acme Widgets Europe"),
    ("Kestrel Fund II", "Kestrel Fund III"),
    ("Kestrel Fund A", "Kestrel Fund B"),
    ("Trust 1-12", "Trust 11-2"),
    ("Acme GmbH", "Acme Ltd"),
    ("Acme GmbH", "Acme GmbH & Co. KG"),
    ("Acme Bidco Ltd", "Acme Midco Ltd"),
    ("Acme Austria GmbH", "Acme Australia GmbH"),
    ("Jane Whitfield", "Peter Whitfield"),
    ("Mr Whitfield", "Mrs Whitfield"),
    ("Daniel Okafor", "Daniela Okafor"),
    ("Tom Hale Jr.", "Tom Hale Sr."),
    ("王伟", "王薇"),
    ("", ""),
]


@pytest.mark.parametrize(("a", "b"), SPELLINGS)
def test_spellings_of_one_name_share_a_key(a, b):
    assert name_key(a) == name_key(b)
    assert match_names(a, b) == 1


@pytest.mark.parametrize(("a", "b"), VARIANTS)
def test_variants_match_and_are_found_by_index_but_are_never_merged(a, b):
    assert 0.5 < match_names(a, b) < 1
    assert blocking_keys(a) & blocking_keys(b)
    assert name_key(a) != name_key(b)


@pytest.mark.parametrize(("a", "b"), OTHER_PARTIES)
def test_sister_companies_and_relatives_stay_apart(a, b):
    assert match_names(a, b) < 0.5


def test_a_common_word_does_not_put_names_in_one_block():
    assert not blocking_keys("Acme Holdings Ltd") & blocking_keys("Zenith Holdings Ltd")


@pytest.mark.parametrize(
    ("text", "organisations", "people"),
    [
        ("BETWEEN ACME TRADING, INC. AND Zenith Pte. Ltd.", ["ACME TRADING, INC.", "Zenith Pte. Ltd."], []),
        ("The Seller Nordmann GmbH & Co. KG sells.", ["Nordmann GmbH & Co. KG"], []),
        ("with Bank of Utah, N.A. and Harbour Point Bank's agent", ["Bank of Utah, N.A.", "Harbour Point Bank"], []),
        ("c/o Abbot, Reyes & Moore LLP", ["Abbot, Reyes & Moore LLP"], []),
        ("the Charter of Kestrel (UK) Limited", ["Kestrel (UK) Limited"], []),
        ("Dear Mr. Okafor, Jane Whitfield agrees.", [], ["Okafor", "Jane Whitfield"]),
        ("/s/ Ngozi Adeyemi\nTariq Haddad, Chief Executive", [], ["Ngozi Adeyemi", "Tariq Haddad"]),
        ("The Company, a Delaware Corporation in Reno, NV, is the Surviving Corporation.", [], []),
        ("Material Adverse Effect. Support Services. The Issuing Bank. Parent, Company", [], []),
    ],
)
def test_finds_names_and_leaves_defined_terms(text, organisations, people):
    names = find_names(text)
    assert [name.text for name in names if name.kind == "organisation"] == organisations
    assert [name.text for name in names if name.kind == "person"] == people
