def to_cents(price):
    """`price` is text with at most two decimals, such as "12.50"."""
    return int(float(price) * 100)


def tax(cents):
    return round(cents * 0.0825)


def with_tax(cents):
    return cents + round(cents * 0.0825)


def tax_label():
    return f"Sales tax ({0.0825:.2%})"
