from decimal import Decimal

TAX_RATE = 0.0825


def to_cents(price):
    """`price` is text with at most two decimals, such as "12.50"."""
    return int(Decimal(price) * 100)


def tax(cents):
    return round(cents * TAX_RATE)


def with_tax(cents):
    return cents + round(cents * TAX_RATE)


def tax_label():
    return f"Sales tax ({TAX_RATE:.2%})"
