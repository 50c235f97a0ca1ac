import solution

TEXTS = {"a": "version 105", "b": "Version 1.5 (beta", "c": "beta"}


def test_behaviour():
    assert solution.first_document_with("BETA", list(TEXTS), lambda n: TEXTS[n]) == "b"
    assert solution.first_document_with("gamma", list(TEXTS), lambda n: TEXTS[n]) is None


def test_phrase_is_literal():
    for phrase in ["1.5", "(beta"]:
        assert solution.first_document_with(phrase, list(TEXTS), lambda n: TEXTS[n]) == "b"


def test_stops_at_the_first():
    read = []
    assert solution.first_document_with("b", list("abcdef"), lambda n: read.append(n) or n) == "b"
    assert read == ["a", "b"]
