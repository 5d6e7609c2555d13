"""Messages and mailboxes."""

from citeboard.documents.readers.mail.mailbox import split_mailbox
from citeboard.documents.readers.mail.message import read_message, read_web_archive

__all__ = ["read_message", "read_web_archive", "split_mailbox"]
