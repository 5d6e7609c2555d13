"""English words that are not names, whatever capital a sentence, heading or definition gives them."""

from functools import lru_cache


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set(
    """a about above according across after again against all almost along already also although always am among an and
    another any anyone anything are around as at be because been before behind being below besides between beyond both
    but by can cannot could dear despite did do does during each either else even ever every everyone everything except
    few for from further had has have he hence her here hereby herein him his how however i if in including instead into
    is it its just least less many may meanwhile might more moreover most much must my neither never nevertheless no
    nobody none nor not nothing notwithstanding now on once only onto or other others otherwise our out over per please
    pursuant rather re regarding same several shall she should since so some someone such than that the their them then
    there thereafter therefore these they this those though through throughout thus to together too toward towards under
    unless unlike until up upon us versus via was we were what whatever when whenever where whereas whereof whether
    which whichever while who whoever whom whose why will with within without would yes yet you your"""
)
# What a party, person or document is called by its part in a matter. These stand next to names, not in them.
ROLE_WORDS = word_set(
    """addendum administrator affiliate agent agreement amendment annex appendix applicant article attention attorney
    auditor beneficiary borrower buyer carrier ceo cfo chair chairman chairwoman chief claimant clause client consignee
    consultant contract contractor counsel customer defendant director distributor employee employer executive exhibit
    guarantor investigator investor issuer landlord lender lessee lessor licensee licensor manager name officer owner
    parent parties party plaintiff president provider purchaser recipient schedule secretary section seller shareholder
    shipper signature sponsor subsidiary supplier tenant title treasurer trustee vendor vice witness"""
)
COMMON_WORDS = word_set(
    """access account accrue act action actual add address adverse advice affect age agree aggregate allow amend amount
    analysis annual answer apart apply approval approve area asset assign assume audit average award back balance bank
    base basic basis begin benefit best bid bill board bond bonus book borrow breach bring budget build business buy
    calendar call cap capital care cargo carry case cash cause certain certificate change charge check choice claim
    class clear close code collateral come commercial commit common company compare complete consent control copy
    corporate cost count country court covenant cover credit cure currency current cut daily damage data date day
    deadline deal death debt decline decrease deed default defect deficit define delay deliver delivery demand deposit
    detail differ different direct discount dispute dividend document dose draft draw drop drug due duty early earn
    effect eight eleven email employ end enough enter entity entry equal equity error escrow estate estimate event
    evidence example excess exchange exercise expense expire expiry export extend extra fact facility fail failure fair
    fall false fee fifth fifty figure file final finance financial find fine firm first fiscal five fix floor flow
    follow force foreign form forty four fourth fraud free freight full fund future gain general get give given good
    goodwill govern grant gross group growth guarantee guaranty half hard head health hedge help high higher highest
    hold home hour hundred impact import income increase indemnity index initial insure insurer interest internal
    inventory invoice issue item job joint keep key know labor labour land large larger largest last late later latest
    law lead lease leave legal letter level leverage liability licence license lien life like limit line list loan local
    long longer loss low lower lowest made mail main major majority make margin market master material matter maturity
    maximum mean measure meet member merger method minimum minor minute model money month mutual near need net new next
    nine normal note notice notify number offer office old one open operate option order outside overall overdue own
    page paid paper part partial past patent patient pay payroll penalty pension people percent period permit person
    personal phase place plan plant point policy power premium present price primary principal prior private probable
    proceed process product profit program project proof proper property protocol provide public purchase purpose put
    quarter question quote raise range rate ratio read real reason rebate receipt receive recent record reduce refund
    regular release relief remain remedy renew renewal rent repair repay report request require research reserve respect
    response rest result retail return revenue review right rise risk role royalty rule run safe safety salary sale
    sample save say scope second secret secure security see sell send senior separate serious serve service set seven
    share ship short show side sign similar simple single site six sixty size small smaller sold sole source special
    specific spend split staff stage standard start state status step still stock stop study sub subject sum summary
    supply support survival survive swap system table take target tax team ten term test text third thirty thousand
    three threshold time today top total trade trademark transfer travel trial true trust twelve twenty twice two type
    unclear unit unknown unpaid update use user usual valid value venue version vessel visit volume vote wage waive
    waiver warrant warranty way week weight well whole word work world write written wrong year yield zero"""
)
_ENDINGS = tuple(word_set("ly ing ed tion sion ment ness ity ance ence able ible ive ous ful ship ory ical ional ure"))
_SHORTEST_DERIVED = 7  # "Kelly", "Ahmed" and "Boeing" only look derived


@lru_cache(maxsize=65_536)
def is_ordinary(word: str) -> bool:
    """Whether a word, given in lower case, is common English or is built like it."""
    if "-" in word:
        return is_ordinary(word.rpartition("-")[2]) or word.startswith(("non-", "pre-", "post-"))
    return any(
        stem in COMMON_WORDS
        or stem in FUNCTION_WORDS
        or stem in ROLE_WORDS
        or (len(stem) >= _SHORTEST_DERIVED and stem.endswith(_ENDINGS))
        for stem in stems(word)
    )


def stems(word: str) -> set[str]:
    """The word, and whatever it may be an inflection of."""
    found = {word}
    for ending, bases in (
        ("ies", ("y",)),
        ("es", ("",)),
        ("s", ("",)),
        ("ed", ("", "e")),
        ("ing", ("", "e")),
        ("ly", ("",)),
    ):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            found.update(word.removesuffix(ending) + base for base in bases)
    return found
