"""Sets a draft against its baseline: term by term, or word by word if they are two versions of one text."""
