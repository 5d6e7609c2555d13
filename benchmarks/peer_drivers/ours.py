"""Citeboard, driven as its peers are: ours.py DOCUMENTS STATE index | ask QUESTION... | update FILE...

After `index` and `update` it prints how many documents it has read.
"""

import sys

import citeboard


def main(documents: str, state: str, action: str, *subjects: str) -> None:
    with citeboard.open(state) as board:
        if action == "ask":
            for question in subjects:
                assert board.ask(question).state == "found"
        else:  # it notices edits by itself
            read = board.ask("What fees are payable?", documents, effort="standard").coverage
            assert read.windows_read == read.windows > 0
            print(read.documents - len(read.left))


if __name__ == "__main__":
    main(*sys.argv[1:])
