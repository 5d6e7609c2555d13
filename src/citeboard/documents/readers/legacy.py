"""Old Office files, RTF and OpenDocument, which LibreOffice converts to today's Office formats."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from citeboard.documents import limits
from citeboard.documents.errors import Unreadable, Unsupported
from citeboard.documents.progress import still_working

_TARGETS = {
    "doc": "docx", "rtf": "docx", "odt": "docx",
    "xls": "xlsx", "xlsb": "xlsx", "ods": "xlsx",
    "ppt": "pptx", "odp": "pptx",
}  # fmt: skip
_INSTALLED_AT = (
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
# Run no macros and follow no links: by default it fetches linked pictures.
_SETTINGS = (
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "MacroSecurityLevel", "3"),
    ("Common/Security/Scripting", "DisableActiveContent", "true"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Writer/Content/Update", "Link", "2"),
    ("Calc/Content/Update", "Link", "1"),
)


def find_libreoffice() -> str | None:
    return next(filter(None, map(shutil.which, ("soffice", "libreoffice", *_INSTALLED_AT))), None)


def convert(format: str, data: bytes) -> tuple[str, bytes]:
    """The modern format that stands in for `format`, and the file in it."""
    target = _TARGETS[format]
    program = find_libreoffice()
    if program is None:
        raise Unsupported(
            f"Reading .{format} files needs LibreOffice. Install it (apt install libreoffice, brew install --cask "
            f"libreoffice, or winget install TheDocumentFoundation.LibreOffice), or save the file as .{target}."
        )
    if format == "rtf" and not data.rstrip(b"\0\x1a \t\r\n").endswith(b"}"):
        raise Unreadable("It is cut off. Get another copy.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        source, result = folder / f"file.{format}", folder / f"file.{target}"
        source.write_bytes(data)
        profile = _private_profile(folder)
        options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore", "--nolockcheck"]
        _run([program, *options, "--convert-to", target, "--outdir", scratch, str(source)], scratch)
        if not result.exists():
            raise Unreadable(
                f"LibreOffice could not open it: it is damaged or password-protected, or the part of LibreOffice "
                f"that reads .{format} is not installed. Save it as .{target} and add that."
            )
        return target, result.read_bytes()


def _private_profile(folder: Path) -> Path:
    """With the user's own profile, their settings would apply and a LibreOffice that is open would take the job."""
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
    user = folder / "profile" / "user"
    user.mkdir(parents=True)
    (user / "registrymodifications.xcu").write_text(
        f'<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
    return user.parent


def _run(command: list[str], scratch: str) -> None:
    seconds = limits.SILENT_SECONDS * 0.8  # so as to report before the pool gives up on this process
    still_working()
    # Its locale decides how it writes dates and decimals, which must not depend on the machine.
    environment = os.environ | {"TMPDIR": scratch, "LC_ALL": "C.UTF-8"}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment) as process:
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise Unreadable(
                f"LibreOffice did not convert it within {seconds:g} seconds. Save it in a current Office format."
            ) from None
        finally:
            _stop(process)
    still_working()


def _stop(launcher: subprocess.Popen[bytes]) -> None:
    """Ask first: the launcher passes a request on to LibreOffice itself, which killing it would leave running."""
    launcher.terminate()
    try:
        launcher.wait(5)
    except subprocess.TimeoutExpired:
        launcher.kill()
