import re


def first_document_with(phrase, names, read):
    """The first document that holds the literal phrase, in any case. `read` is a remote call."""
    pattern = re.compile(re.escape(phrase), re.IGNORECASE)
    return next((name for name in names if pattern.search(read(name))), None)
