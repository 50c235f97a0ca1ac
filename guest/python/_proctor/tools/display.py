"""Values in reports."""


def shown(value: object) -> str:
    try:
        text = repr(value)
    except ValueError:
        return "a very large number"
    return text if len(text) <= 80 else f"{text[:70]} … {text[-7:]}"
