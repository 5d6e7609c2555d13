import subprocess
import sys
from pathlib import Path

import docx
import pytest

import citeboard

SCRIPT = Path(__file__).parents[1] / "examples" / "replay.py"


@pytest.mark.slow
def test_a_capable_models_recorded_replies_still_make_a_sound_memo():
    subprocess.run([sys.executable, SCRIPT], check=True)
    assert docx.Document("recording/compliance-memo.docx").paragraphs[0].text.startswith("Recording: ")
    with citeboard.open("recording/board") as board:
        result = board.show("r1")
        assert (result.outcome, board.verify().problems) == ("completed", [])
        assert [claim.text for claim in result.claims if claim.unsupported] == []
