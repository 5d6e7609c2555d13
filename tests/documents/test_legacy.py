import os
import sys
from socketserver import TCPServer
from threading import Thread

import pytest

from citeboard.documents import limits
from citeboard.documents.readers import legacy
from tests.support.reading import content_of, refusal_of, texts

needs_libreoffice = pytest.mark.skipif(not legacy.find_libreoffice(), reason="LibreOffice is not installed")
RTF = rb"{\rtf1\ansi Soci\'e9t\'e9 pays the fee.\par}"
NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "table")
)


def open_document(kind, body):
    return f"""<?xml version="1.0"?><office:document {NAMESPACES} xmlns:xlink="http://www.w3.org/1999/xlink"
        office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.{kind}">
        <office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>""".encode()


@needs_libreoffice
@pytest.mark.slow
def test_a_doc_that_is_really_rtf():
    content = content_of("a.doc", RTF)
    assert (content.format, content.text) == ("rtf", "Société pays the fee.")


@needs_libreoffice
def test_a_spreadsheet_keeps_its_values_and_formulas():
    cells = """<table:table-cell><text:p>Fee</text:p></table:table-cell>
        <table:table-cell table:formula="=20+30" office:value-type="float" office:value="50"><text:p>50</text:p>
        </table:table-cell>"""
    data = open_document("spreadsheet", f"<table:table><table:table-row>{cells}</table:table-row></table:table>")
    content = content_of("a.fods", data)
    assert texts(content)[-1] == "Fee | 50"
    assert any("20+30" in note.text for note in content.annotations)


@needs_libreoffice
@pytest.mark.slow
def test_a_linked_picture_is_not_fetched():
    requests = []
    with TCPServer(("127.0.0.1", 0), lambda *request: requests.append(request)) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        picture = f'<draw:image xlink:href="http://127.0.0.1:{server.server_address[1]}/a.png" xlink:type="simple"/>'
        frame = f'<draw:frame xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0">{picture}</draw:frame>'
        try:
            content = content_of("a.fodt", open_document("text", f"<text:p>As saved.{frame}</text:p>"))
        finally:
            server.shutdown()
    assert (content.text, requests) == ("As saved.", [])


def test_without_libreoffice_the_file_is_skipped_with_the_remedy(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    assert refusal_of("a.rtf", RTF).startswith("skipped: Reading .rtf files needs LibreOffice. Install it")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
@pytest.mark.parametrize(
    ("script", "cause"), [("exec sleep 60", "did not convert it within"), ("", "could not open it")]
)
def test_a_conversion_that_hangs_or_gives_nothing(tmp_path, monkeypatch, script, cause):
    (tmp_path / "soffice").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "soffice").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(limits, "SILENT_SECONDS", 0.2 if script else 60)
    assert cause in refusal_of("a.rtf", RTF)
