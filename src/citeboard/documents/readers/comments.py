"""A reviewer's comment, written the same way in every format."""

from citeboard.records.content import Annotation

_DAY = len("2025-03-04")


def signed(comment: Annotation) -> str:
    """The comment under its author's name and its day, so that both can be searched for and quoted."""
    signature = ", ".join(filter(None, (comment.author, comment.date[:_DAY])))
    return f"[{signature}] {comment.text}" if signature and comment.text else comment.text


def comment_by(author: str) -> str:
    return f"comment by {author}" if author else "comment"
