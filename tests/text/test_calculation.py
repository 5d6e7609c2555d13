import subprocess
import sys
from datetime import date, timedelta
from fractions import Fraction
from random import Random

import numpy
import pytest

from citeboard.text.calculation import work_out
from citeboard.text.quantities import find_quantities
from citeboard.text.support import unsupported

RESULTS = """
$4,000 * 12 → $48,000
$4,000 x 12 months → $48,000
$4,000 per month × 2 years → $96,000
$4,000/month * 12 → $48,000
$4.2 million + $300,000 → $4.5 million
$4.2 million + $1,234 → $4,201,234
$4.2m - $3.9m → $300,000
$2.5 billion - $1.9 billion → $600 million
$(1,234) + $-6 → -$1,240
$1,000 * 6% per annum * (6 months / 12) → $30
2 years * 12 → 24
$10 million / 3 → about $3.33 million
£1,000 ÷ 3 → about £333.33
$0.10 + $0.20 → $0.30
$5 - $7.50 → -$2.50
50 cents * 30 → $15
850 euros * 2 → 1,700 euros
EUR 1.250,50 * 12 → EUR 15.006,00
EUR 850 * 1,250 tonnes → EUR 1,062,500
EUR 850 per tonne * 500 kg → EUR 425
EUR 850 * $1.08 per euro → $918.00
$2.50 per share * 1,500 shares → $3,750.00
$12,000 * 6 months / 1 year → $6,000
$1,000,000 * 5% * 90 days / 360 days → $12,500
$1,000,000 * 5% per annum * 6 months → $25,000
$200 million * 310 bps → $6.2 million
15% of $2,000 → $300
$100 * (1 + 5%) → $105
$300 / $900 → about 0.333
$300 / $900 as % → about 33.33%
($120 - $100) / $100 * 100 as % → 20%
$450 million / $100 million as x → 4.5x
3.5x * $10 million → $35 million
4.50:1.00 - 4.25:1.00 → 0.25x
4.25% + 310 bps → 7.35%
5.25% - 25 bps → 5.00%
4.25% - 4.00% → 0.25 percentage points
4.25% - 4.00% as bps → 25 bps
310 bps - 285 bps → 25 bps
100% - 15% → 85%
1.5% * 12 → 18.0%
15% * 2,400 → 360
-1,234 + 6 → -1,228
2024 - 2019 → 5
2024 + 3 → 2027
10/4 → 2.5
100-20-5 → 75
1,250 tonnes - 1,249 tonnes → 1 tonne
2 tonnes + 500 kg → 2,500 kg
1 inch + 1 inch → 2 inches
201 square feet - 200 square feet → 1 square foot
2 years + 6 months → 30 months
thirty (30) days * 2 → 60 days
min($1,000, $2,500, 900) → $900
max(0, $5 - $9) → $0
abs(3 - 10) → 7
about $40 * 3 → about $120
9 May 2025 + 30 days → 8 June 2025
May 9, 2025 - 2 weeks → April 25, 2025
2024-01-31 + 1 month → 2024-02-29
29 Feb 2024 + 1 year → 28 Feb 2025
25/12/2025 + 1 day → 26/12/2025
25/12/2025 + 8 days → 2 January 2026
1 June 2025 - 9 May 2025 → 23 days
min(May 9, 2025, June 1, 2025) → May 9, 2025
9 May 2025 + 5 business days → 16 May 2025 (if no holiday intervenes)
workday(9 May 2025, 5 Working Days, 12 May 2025) → 19 May 2025
WORKDAY(May 9, 2025, -2, May 8, 2025) → May 6, 2025
workday(19 December 2025, 3, 24 December 2025 to 2 January 2026) → 5 January 2026
networkdays(2025-05-01, 2025-05-31, 2025-05-05, 2025-05-26 to 2025-05-27) → 19 business days
networkdays(1 May 2025, 2 May 2025) * $100 → $200 (if no holiday intervenes)
round(£1,000 / 3, 2) → £333.33
$1,000 * (1 + 5%) ^ 2 years → $1,102.50
$100,000 * (1 + 6% / 12) ^ 360 → about $602,257.52
$1,000 / (1 + 10%)^3 → about $751.31
($19,409 / $11,171) ^ (1 / (2023 - 2019)) - 1 as % → about 14.81%
-2 ^ 2 → -4
round(-$0.125, 2) → -$0.13
round(4.256% * 2, 1) → 8.5%
(8,000,140 + 28,750) * 1.5% → 120,433.35
round(8,000,140 * 1.5%, 2) → 120,002.10
(4.2 + 3.1) * 15% → 1.095
5% * (90 / 360) → 1.25%
12 * 15% → 1.8
21% * 12 → 2.52
5% of 8 → 0.4
(5 + 7) * 21% → 2.52
12 / 1.2 * 20% → 2
25,000,000 * 25 bps → 62,500
4.5x * 10 → 45
0.1% per day * 45 → 4.5%
100% - 15% - 20% → 65%
100.0% - 15.5% → 84.5%
round(1 / 3 as %, 1) → 33.3%
round(1 / 3, 3) as % → 33.3%
(45 / 300 as %) - (30 / 300 as %) → 5 percentage points
45 / 300 - 30 / 300 as percentage points → 5 percentage points
1 - 0.72 as % → 28%
$50,000 * 1/2% → $250
$60,000 * 66 2/3% → $40,000
1/2 of 1% * $50,000 → $250
37.50 * 40 hours → 1,500
40 hours * 52 → 2,080 hours
1,200 / 8,000 * 365 days → 54.75 days
48,000 * 6 months / 1 year → 24,000
48,000 / 12 months * 2 years → 96,000
min(0.5% * 14 weeks, 10%) → 7.0%
50% * 6 weeks → 3 weeks
5% * 6 months * $1,000 / 1 year → $25
(1 June 2026 - 1 June 2022) / 365.25 → 4
90 days / 30 → 3
(20 days + 30 days + 40 days) / 3 → 30 days
$1,000 * 6% per annum * 6 months / 12 → $30
$120,000 per year * 3 months / 12 months → $30,000
$120,000 per year / 12 * 3 months → $30,000
$1,000,000 * 5% per annum * (30 June 2025 - 1 April 2025) / 360 → $12,500
$4,000 per month * 15 days / 30 days → $2,000
$2,400 per day * 36 hours / 24 → $3,600
$800 per day * 10 business days → $8,000
$32 per square foot per year * 2,400 square feet * 6 months → $38,400
$32 per square foot per year * 6 months * 2,400 square feet → $38,400
$32 * 2,400 sq ft / 12 months → $6,400
$25 per hour * 40 hours per week * 14 days → $2,000
($500 + $4,000 per month) * 2 years → $108,000
$100,000 * (2% + 5% per annum) * 6 months → $3,500
10 mg/kg/day * 70 kg * 5 days → 3,500 mg
75 mg/m2 * 1.8 m2 → 135 mg
5.5 mmol/L - 4.2 mmol/L → 1.3 mmol/L
$(1.2 million) + $5 million → $3.8 million
USD (1,234) + USD -6 + USD 1,250 → USD 10
(2.5)% + 4% → 1.5%
$1.5T * 2 → $3T
₹5 cr * 2 → ₹10 cr
"""
REFUSALS = """
$5 + EUR 5 → Convert with a rate
$5 + 30 days → different kinds
$100 + 5% → (1 + 5%)
200 + 5% → its % sign
$5 * $5 → cannot be multiplied
$5 / (3 - 3) → divides by zero
$4.2 million - 3.1 → currency and scale
$4,000 per month + $1,000 per year → one basis
$4,000 per month * 12 * 2 years → first
$1,000 * 5% per annum * 90 days → 90 / 360
$900 per year * 6 months * 50% / 12 → leave out the 12
$900 per year * 6 months * 2 / 12 months → leave out the 12 months
$4,000 per month * 2 years * 12 → leave out the 12
$1,000 * 310 bps / 10,000 → leave out the 10,000
1 month + 3 days → differ in length
9 May 2025 + 30 → with its unit
9 May 2025 * 2 → cannot be multiplied
01/02/2025 + 1 day → month's name
May 2025 + 1 day → whole date
9 May 2025 + 99999999 years → too long
thirty (31) days * 2 → disagree
EUR 1.234 * 2 → two readings
$5 * 2 as % → Only a share
min(100,200) → comma and a space
rent * 12 → not one figure
5 squared → not one figure
2 * 3 = 6 → not one figure
9 ** 9 ** 9 → too large
9^999999 → too large
$5 ^ 2 → positive number
(2 - 5) ^ 0.5 → positive number
1e999999 → not one figure
999999999999 * 999999999999 → too large
__import__('os').getcwd() → not one figure
(1 + 2 → not closed
1 + 2) → out of place
round($5, 1.5) → decimal places
workday(9 May 2025, 5 weeks) → number of business days
workday(9 May 2025, 5, 9 May 2025 to 9 May 2035) → first and last
networkdays(9 May 2025, 1 May 2025) → the first day
5,000 + (1,234) → Write -1,234 or 1,234
($1,234) + $5,000 → may be negative
(1,200 - 1,000) * 100 / 1,000 as % → leave out the 100
round(45 / 300 * 100, 1) as % → leave out the 100
(5.25% - 5%) * 100 as bps → leave out the 100
45 / 300 * 100 * $4,000 → without its * 100
25 bps / 100 as % → leave out the 100
23.5 - 23.1 as % → its % sign
(23.5 + 21.2) / 2 as % → its % sign
round(1 / 3, 1) as % → Put “as” inside
(1,000 + 200) + 5% → (1 + 5%)
$4.2 million * 2 - 3.1 → currency and scale
$4.2 million - (3.1 + 0.4) → currency and scale
$50 million - 12,500 → currency and scale
1,577 / $32,765 million as % → currency and scale
1.250.000 + 350.000 → two readings
1.255 + 2.500,50 → two readings
EUR 1.250.000,00 * 1,085 → two readings
EUR 500 * 1,125% → two readings
$5 per thousand * 20,000 → and divide
$2.50 per $1,000 * $500,000 → and divide
$25 per hour * 2 days → 8 hours or 24
$4,000 * 24 months / 2 years → in months
@rent * 2 → not defined
@rent = @rent * 2 → by way of itself
"""


def rows(table):
    return [line.split(" → ") for line in table.strip().splitlines()]


def worked(expression):
    sums = work_out(f"{{{{ {expression} }}}}")
    assert sums.problems == []
    return sums.worked[0]


@pytest.mark.parametrize(("expression", "result"), rows(RESULTS))
def test_results_are_written_in_the_style_of_the_operands(expression, result):
    assert worked(expression).result == result


@pytest.mark.parametrize(
    ("expression", "advice"),
    [*rows(REFUSALS), ("", "missing"), ("(" * 400 + "1" + ")" * 400, "nested"), ("1+" * 9000, "too long")],
    ids=lambda value: value[:30],
)
def test_what_has_no_sound_result_is_refused_with_advice(expression, advice):
    sums = work_out(f"It is {{{{ {expression} }}}}.")
    assert sums.text.startswith("It is [not calculated: ")
    assert sums.worked == []
    assert advice in sums.problems[0]


@pytest.mark.parametrize(
    ("sentence", "text"),
    [
        ("Up {{ 1 / 3 as % }}% in all.", "Up about 33.33% in all."),
        ("Roughly {{ $100 / 3 }} each.", "Roughly $33.33 each."),
        ("It is ${{ 100 / 3 }} or ${{ $5 * 2 }}.", "It is about $33.33 or $10."),
        ("{{ 2 May 2025 - 1 May 2025 }} days late", "1 day late"),
        ("It is {{ $4.2 million * 5% }} million.", "It is $210,000."),
        ("It is USD {{ 1,200 - 1,577 }} million.", "It is -USD 377 million."),
        ("A {{ $4m * 2% }} M&A fee, VAT {{ $5 * 2 }} ${{ 5 * 3 }}.", "A $80,000 M&A fee, VAT $10 $15."),
        ("It is {{ 6.5% - 0.25% }}%, or {{ 45 / 300 as % }} bps.", "It is 6.25%, or 1,500 bps."),
        ("Up {{ 45 / 300 * 100 }}% year on year.", "Up 15% year on year."),
        ("Up {{ (23.5 - 21.2) * 100 }} bps.", "Up 230 bps."),
        ("A {{ 30 days * 2 }}-day period.", "A 60-day period."),
        ("Down {{ 5.5 mmol/L - 4.2 mmol/L }} mmol/L.", "Down 1.3 mmol/L."),
        ("It is {{ 5 + 5", "It is [not calculated: 5 + 5]"),
    ],
)
def test_a_result_fits_its_sentence(sentence, text):
    assert work_out(sentence).text == text


@pytest.mark.parametrize(
    "sentence",
    [
        "{{ 45 / 300 }}%",
        "{{ 1.5% * 18 }} percent",
        "{{ (5.25% - 5%) * 100 }} bps",
        "${{ €1,000 * 1.08 }}",
        "EUR {{ $4,000 * 12 }}",
        "{{ $4,000 * 12 }} euros",
        "{{ 5% * 7 }} million",
        "{{ 1,577 / 1,200 }} million",
        "{{ $1,577 million / 1,000 }} billion",
        "{{ 30 days * 2 }} business days",
    ],
)
def test_words_outside_the_braces_may_not_contradict_the_result(sentence):
    assert "inside the braces" in work_out(sentence).problems[0]


def test_the_operands_need_a_source_and_the_result_does_not():
    source = ["The rent is $4,000 per month."]
    assert work_out("Annual rent is {{ $4,000 * 12 }}.").rest == "Annual rent is $4,000."
    assert unsupported(work_out("It is {{ $4,000 * 12 }} per year.").rest, source) == []
    assert unsupported(work_out("It is {{ $4,500 * 17 }}.").rest, source) == ["$4,500", "17"]


@pytest.mark.parametrize(
    ("expression", "operands"),
    [
        ("$9 * (1 + 5%) * 90 / 360", ("$9", "5%", "90")),
        ("(5 + 6 + 7 + 8 + 9) / 5", ("5", "6", "7", "8", "9")),
        ("9 May 2025 - 1 May 2025 + 1 day", ("9 May 2025", "1 May 2025")),
        ("round($9 / 7, 2)", ("$9", "7")),
        ("$9 * 7 * 8 * 6 * 11 / 5", ("$9", "7", "8", "6", "11", "5")),
        ("$9 per day * (36 hours / 24)", ("$9 per day", "36 hours")),
        ("$50 + 1,000", ("$50", "1,000")),
        ("1 * 12 * 1,000", ("1", "12", "1,000")),
    ],
)
def test_only_constants_that_convert_go_without_a_source(expression, operands):
    assert worked(expression).operands == operands


@pytest.mark.parametrize(
    ("expression", "formula", "value"),
    [
        ("$4.2 million * 4.25%", "4200000*0.0425", 178_500),
        ("$850 per tonne * 500 kg", "850*(500/1000)", 425),
        ("(5 - 3) / max(8, 2) as %", "(5-3)/MAX(8,2)", 0.25),
        ("1 June 2025 - 9 May 2025", "DATE(2025,6,1)-DATE(2025,5,9)", 23),
        ("9 May 2025 + 1 day", "", None),
        ("$900 * 5% per annum * 90 days / 360", "900*0.05*90/360", 11.25),
        ("-2 ^ 3 / 2 ** -1", "-(2^3)/(2^(-1))", -16),
        ("round($10 / 3, 2)", "ROUND(10/3,2)", 3.33),
        ("networkdays(1 May 2025, 6 May 2025, 5 May 2025)", "NETWORKDAYS(DATE(2025,5,1),DATE(2025,5,6),{45782})", 3),
    ],
)
def test_formulas_hold_plain_numbers(expression, formula, value):
    assert worked(expression)[2:4] == (formula, value)


def test_a_named_step_is_carried_exactly_and_shown_by_its_result():
    sums = work_out("All of it is {{ @Third * 3 + @fee }}.", {"@third": ["@fee / 3"], "@fee": ["$60 + $40"]})
    assert (sums.text, sums.rest) == ("All of it is $200.", "All of it is .")
    assert [(one.expression, one.formula) for one in (*sums.borrowed, *sums.worked)] == [
        ("$60 + $40", "60+40"),
        ("$100 / 3", "100/3"),
        ("(about $33.33) * 3 + $100", "(100/3)*3+100"),
    ]


@pytest.mark.parametrize(
    ("steps", "advice"),
    [
        ({"@a0": ["1 + 2", "1 + 3"]}, "two definitions"),
        ({"@a0": ["@a1 + 2"], "@a1": ["@a0 + 2"]}, "by way of itself"),
        ({f"@a{n}": [f"@a{n + 1} + 2"] for n in range(2000)}, "chain"),
        (
            {f"@a{n}": [f"@a{n + 1} * @a{n + 1}"] for n in range(50)} | {"@a50": ["1.0000000000000001"]},
            "decimal places",
        ),
    ],
)
def test_names_that_lead_nowhere_are_refused(steps, advice):
    assert advice in work_out("{{ @a0 }}", steps).problems[0]


def random_sum(random, depth):
    if not depth:
        cents = random.randrange(1, 10**6)
        return f"{cents // 100:,}.{cents % 100:02}", Fraction(cents, 100)
    (a, x), (b, y) = (random_sum(random, random.randrange(depth)) for _ in range(2))
    return random.choice(
        [
            (f"({a} + {b})", x + y),
            (f"({a} - {b})", x - y),
            (f"{a} * {b}", x * y),
            (f"{a} / (0 + {b})", x / y),
            (f"-{a}", -x),
            (f"min({a}, {b})", min(x, y)),
            (f"abs({a})", abs(x)),
        ]
    )


def test_results_and_formulas_agree_with_exact_arithmetic_and_rounding_is_always_said():
    random = Random(1)
    for _ in range(100):
        expression, exact = random_sum(random, 3)
        one = worked(expression)
        (shown,) = find_quantities(one.result)
        assert one.value == float(exact) == worked(one.formula.replace(",", ", ")).value
        assert abs(shown.value - exact) * 2 <= shown.precision
        assert one.result.startswith("about") == (shown.value != exact)


def test_business_days_agree_with_numpy():
    random = Random(2)
    for _ in range(60):
        start, count = date(2025, 1, 1) + timedelta(random.randrange(400)), random.randrange(1, 40)
        for sign, roll in (("+", "backward"), ("-", "forward")):
            expected = numpy.busday_offset(start, int(f"{sign}{count}"), roll)
            assert worked(f"{start} {sign} {count} business days").result.startswith(str(expected))
        holidays = [start + timedelta(random.randrange(40)) for _ in range(5)]
        listed, end = ", ".join(map(str, holidays)), start + timedelta(count)
        expected = numpy.busday_offset(start, count, "backward", holidays=holidays)
        assert worked(f"workday({start}, {count}, {listed})").result == str(expected)
        expected = numpy.busday_count(start, end + timedelta(1), holidays=holidays)
        assert worked(f"networkdays({start}, {end}, {listed})").value == expected


def test_any_jumble_is_either_worked_out_or_refused():
    pieces = [word for expression, _ in rows(RESULTS + REFUSALS.lstrip()) for word in expression.split()]
    operands = [operand for expression, _ in rows(RESULTS) for operand in worked(expression).operands]
    random = Random(3)
    for _ in range(400):
        joined = "".join(random.choice(operands) + random.choice([" + ", " - ", " * ", " / "]) for _ in range(3))
        for expression in (" ".join(random.choices(pieces, k=random.randrange(1, 5))), joined[:-3]):
            sums = work_out(f"{{{{{expression}}}}}")
            assert len(sums.worked) + len(sums.problems) == 1


@pytest.mark.slow
def test_a_sentence_without_a_sum_loads_no_reader():
    code = "import sys, citeboard.text.calculation as c; c.work_out('No sum.'); print(*sys.modules)"
    assert "quantities" not in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
