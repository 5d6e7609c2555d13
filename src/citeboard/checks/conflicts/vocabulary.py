"""What the search for conflicts knows of English: which words mean the same, and which exclude each other."""

from functools import cache, lru_cache

from citeboard.search import terms

# Semicolons part the groups.
_SYNONYMS = """
    birth born dob; account acct; start begin began begun commence commencement; expire expiry expiration end;
    pay payment payable paid due remit settle; price cost; fee charge; notice notify notification; deliver delivery;
    complete completion; salary wage; maximum max cap capped ceiling; minimum min; quantity qty; ship shipment;
    deductible excess; employee staff headcount; buy purchase bought; sell sale sold; hold held holding own stake;
    terminate termination; renew renewal; annual annually annum yearly; area size; mature maturity;
    sign signed signature executed; happen occur occurred; loan facility; hire hired join joined;
    store storage stored; retain retention retainage keep kept; built build constructed; quote quotation;
    spend spent expenditure; people person individual participant patient subject; child children;
    invoice bill; generate produce
"""
# Words that fit almost any figure.
_EMPTY = """
    amount number date dated total sum per within later more less than only including include include provided set out
    forth following follow made make given give said agreement contract party parties respect accordance pursuant
    section clause hereby please one two first new now just still about approximately around figure item description
    detail day month year week business calendar usd eur gbp dollar percent cent ref reference note see above below
    state stated show shown say understand agreed agree applicable apply equal period time mean means up least exceed
    get got go take value field entry
"""
# Words that need another to say which one is meant.
GENERIC = "rate interest fee price cost period limit payment notice term level percentage"
# A value that has one of these is not the plain one: the average price, default interest.
QUALIFIERS = "average median overdue default additional extra remaining left unused shortfall"
RULES = "maximum minimum limit threshold deadline require allow permit"
INSTRUMENTS = "lease loan licence policy guarantee mortgage subcontract charter employment maintenance supply"
# What every contract settles for itself.
BOILERPLATE = "late overdue default breach remedy terminate cancel majeure confidential"
# Two facts that take different words from one of these groups are about different things.
_CONTRASTS = """
    net gross; minimum maximum; start expire; before after; opening closing; initial renew; planned actual;
    budget actual; estimate actual; forecast actual; target actual; original revised; prior current; previous current;
    buyer seller; landlord tenant; employer employee; licensor licensee; lender borrower; supplier customer;
    import export; loading discharge; arrival departure; primary secondary; senior junior; fixed variable;
    direct indirect; aggregate occurrence; annual monthly weekly daily quarterly; principal interest; male female;
    men women; high low; upper lower; north south east west; second third final; average median; revenue profit;
    asset liability; domestic foreign; issue expire; order deliver; sent received; cause convenience
"""


@cache
def _canonical() -> dict[str, str]:
    groups = [terms(group) for group in _SYNONYMS.split(";")]
    return {term: group[0] for group in groups for term in group}


@cache
def _empty() -> frozenset[str]:
    return frozenset(terms(_EMPTY))


@cache
def _contrasts() -> list[frozenset[str]]:
    return [frozenset(_canonical().get(term, term) for term in terms(line)) for line in _CONTRASTS.split(";")]


@lru_cache(maxsize=4096)
def telling_words(text: str) -> tuple[str, ...]:
    """The terms that say what a figure is of, in order, each synonym as the first of its kind."""
    found = (_canonical().get(term, term) for term in terms(text.replace("A/C", "account").replace("a/c", "account")))
    return tuple(term for term in found if len(term) > 1 and term.isalpha() and term not in _empty())


@cache
def words_of(sort: str) -> frozenset[str]:
    """The terms of one of the lists above."""
    return frozenset(telling_words(sort))


def are_contrasted(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return any(ours & line and theirs & line and not ours & theirs & line for line in _contrasts())
