"""What is known about names in general: legal forms, titles, abbreviations. All in lower-case ASCII."""

from citeboard.text.ordinary_words import word_set


def _by_variant(groups: str) -> dict[str, str]:
    """From "road rd, street st" to each variant's first word."""
    return {variant: group.split()[0] for group in groups.split(",") for variant in group.split()}


_LEGAL_FORMS = {
    "inc": "incorporated",
    "corp": "corporation",
    "co": "company|cie|compagnie|cia",
    "ltd": "limited",
    "llc": "limited liability company|limited liability co",
    "pllc": "professional limited liability company",
    "lp": "limited partnership",
    "llp": "limited liability partnership",
    "plc": "public limited company",
    "pty": "proprietary",
    "pte": "",
    "pvt": "",
    "na": "national association",
    "pc": "professional corporation",
    "ulc": "unlimited liability company",
    "dac": "designated activity company",
    "gmbh": "gesellschaft mit beschrankter haftung|gesellschaft mit beschraenkter haftung|mbh|gesmbh",
    "ag": "aktiengesellschaft",
    "kg": "kommanditgesellschaft",
    "kgaa": "",
    "ug": "unternehmergesellschaft",
    "ev": "eingetragener verein",
    "se": "societas europaea",
    "sa": "societe anonyme|sociedad anonima|sociedade anonima|spolka akcyjna",
    "sas": "societe par actions simplifiee",
    "sarl": "societe a responsabilite limitee",
    "srl": "societa a responsabilita limitata|sociedad de responsabilidad limitada|societate cu raspundere limitata",
    "sl": "sociedad limitada",
    "spa": "societa per azioni",
    "sadecv": "sociedad anonima de capital variable",
    "ltda": "limitada|lda",
    "bv": "besloten vennootschap",
    "nv": "naamloze vennootschap",
    "ab": "aktiebolag",
    "as": "aksjeselskap|aktieselskab|anonim sirketi",
    "asa": "",
    "aps": "anpartsselskab",
    "oy": "osakeyhtio",
    "oyj": "",
    "spzoo": "spolka z ograniczona odpowiedzialnoscia",
    "sro": "",
    "doo": "",
    "kft": "",
    "sia": "",
    "uab": "",
    "kk": "kabushiki kaisha",
    "sdn": "sendirian",
    "bhd": "berhad",
    "pt": "perseroan terbatas",
    "fze": "free zone establishment",
    "fzco": "fzc|free zone company",
    "dmcc": "",
    "wll": "",
    "jsc": "joint stock company|ao|aktsionernoe obshchestvo|aktsionernoye obshchestvo",
    "ojsc": "open joint stock company|oao|otkrytoe aktsionernoe obshchestvo",
    "cjsc": "closed joint stock company|zao|zakrytoe aktsionernoe obshchestvo",
    "pjsc": "public joint stock company|pao|publichnoe aktsionernoe obshchestvo",
    "ooo": "obshchestvo s ogranichennoy otvetstvennostyu|obshchestvo s ogranichennoi otvetstvennostyu|tov",
}
# Keyed without spaces, so that "S.à r.l.", "SARL" and "Sàrl" are one spelling.
LEGAL_FORMS = {
    spelling.replace(" ", ""): form
    for form, spellings in _LEGAL_FORMS.items()
    for spelling in (form, *spellings.split("|"))
    if spelling
}
# These stand before the name as often as after it.
LEADING_FORMS = word_set("jsc ojsc cjsc pjsc ooo llc pt sia uab srl sarl")
# One company may go by any of the forms in a set: by translation, or through loose usage.
KINDRED_FORMS = (
    word_set("inc corp"),
    word_set("jsc ojsc pjsc"),
    word_set("jsc cjsc"),
    word_set("ooo llc"),
    word_set("ooo ltd"),
    word_set("oy oyj"),
)

HONORIFICS = word_set(
    """mr mrs ms miss mx dr doctor prof professor sir dame lord lady hon honorable honourable rev reverend capt captain
    col colonel lt judge justice senator president minister herr frau mme madame mlle monsieur senor senora sheikh
    shaikh sheik haji hajji mullah maulana"""
)
POSTNOMINALS = word_set("esq phd md cpa cfa qc kc mba obe mbe cbe")
VESSEL_PREFIXES = word_set("mv mt ss")
GENERATIONS = {"jr": "junior", "jnr": "junior", "junior": "junior", "sr": "senior", "snr": "senior", "senior": "senior"}
PARTICLES = word_set(
    "the of and for de del della di da do dos du la le van von der den ter al el ul bin ben ibn bint und et y"
)

# Words that mark a name as an organisation's, and that tell the members of a group apart.
ORGANISATION_WORDS = word_set(
    """academy advisors advisers agency airlines airways associates association assurance authority aviation bancorp
    bank brands brothers capital chemicals clinic college commission communications construction consulting council
    development electric electronics energy engineering enterprises entertainment equipment finance financial foods
    foundation fund global group healthcare holding holdings hospital industries institute insurance international
    investment investments laboratories labs logistics management manufacturing marine maritime media medical mining
    ministry motors networks operations partners petroleum pharma pharmaceuticals products properties realty research
    resources securities services shipping society software solutions systems technologies technology therapeutics
    trading transport trust university ventures bidco finco holdco midco newco opco propco topco"""
)
REGIONS = word_set(
    """africa america americas asia australia austria brazil canada china emea europe france germany iceland india iran
    iraq ireland italy japan korea mexico netherlands niger nigeria pacific singapore slovakia slovenia spain sweden
    switzerland uk us usa north south east west northern southern eastern western"""
)
ABBREVIATIONS = _by_variant(
    """international intl, manufacturing mfg, management mgmt mgt, services svcs svc, holdings hldgs hldg, group grp,
    brothers bros, national natl, department dept, laboratories labs, bank bk, saint st, mount mt, center centre ctr,
    financial finl, trading trdg, engineering engg, association assn, partners ptnrs, government govt, number no nr"""
)
NICKNAMES = _by_variant(
    """william bill billy, robert bob bobby, richard dick rick, james jim jimmy, john jack johnny, joseph joe,
    michael mike, thomas tom, anthony tony, edward ted ed, elizabeth liz beth betty, margaret peggy maggie,
    katherine kate kathy katie, charles chuck charlie, david dave, stephen steve, andrew andy, nicholas nick,
    susan sue, henry harry hank, lawrence larry, rebecca becky, alexander sasha,
    muhammad mohammed mohamed mohammad mohd muhammed"""
)
GIVEN_NAMES = frozenset(NICKNAMES.keys() - {"bill", "ed", "sue"}) | word_set(
    """aaron adam ahmed aisha alan albert alex alexandra ali alice amanda amir amy ana andrea andreas angela ann anna
    anne antonio arjun arthur barbara ben benjamin brian bruce carl carlos carol caroline catherine chris christine
    christopher claire craig cynthia daniel deborah dennis diana diane dmitri donald douglas elena ellen emily emma eric
    eva fatima francesca francis frank gary george giovanni greg gregory hannah hans hassan helen hiroshi ian ibrahim
    igor irina isabel ivan jacob jan jane janet jason jean jeff jeffrey jennifer jessica joan jonathan jorge jose joshua
    juan judith julia julie karen karl keith kenneth kevin klaus lars laura linda lisa louis lucy luis marc marco marcus
    maria marie mario mark martha martin mary matthew maya mei melissa michelle miguel nancy natalia natalie neil nicole
    olga oliver olivia omar pamela patricia patrick paul pedro peter philip pierre priya rachel rahul raj ravi raymond
    roger ronald ruth ryan sam samuel sandra sara sarah scott sean sergei sharon simon sofia sophie stefan stephanie
    steven timothy todd victor vincent vladimir walter wei yuki yusuf"""
)
# Unlike "Services" or "Products", these seldom end a heading or a defined term.
INSTITUTIONS = word_set(
    """airlines airways associates bancorp bank college enterprises foundation group holdings hospital industries
    institute laboratories logistics partners pharmaceuticals shipping technologies therapeutics trading university
    ventures"""
)
