"""Places where a value was blanked out or never filled in."""

import re

from citeboard.text.patterns import compiled

_REDACTION = compiled(
    r"""
    (?=[\[{$€£*_●])
    (?: [$€£] [ ]? )?
    (?: \[ [ ]{0,3} (?: [*●•·_.…†#xX]{2,80} | [*●•·_…] ) (?: [ ] [*●•] ){0,20} [ ]{0,3} \]
      | \{ \*{1,20} \}
      | \[ [ *]{0,5} (?i: redacted | omitted [ ] information | confidential [ ] (?:treatment|information|portion)
                        | tb[acd] | insert ) \b [^\[\]\n]{0,100} \]
      | (?<=[$€£]) \[ [ ]{1,40} \]
      | (?<![\w*]) \*{3,8} (?![\w*])
      | (?<!_) _{3,}+
      | ●{2,}+ | (?<=[$€£]) [●*]++
    )
    %?
    """,
    re.VERBOSE,
)


def find_redactions(text: str) -> list[tuple[int, int]]:
    """The spans of "[***]", "[●]", "$____" and their like, but not of rules and signature lines."""
    return [match.span() for match in _REDACTION.finditer(text) if not _is_rule(text, match)]


def _is_rule(text: str, match: re.Match[str]) -> bool:
    if match[0].strip("_*"):
        return False
    before = text[max(0, match.start() - 20) : match.start()].rpartition("\n")[2].strip().lower()
    after = text[match.end() : match.end() + 20].partition("\n")[0].strip()
    return before.endswith(("by:", "signature:", "signed:", "name:", "title:")) or not (before or after)
