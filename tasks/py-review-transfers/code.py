class InsufficientFunds(Exception):
    pass


def transfer(balances, source, target, cents):
    """Moves a sum that the source's owner chose. An unknown account raises KeyError."""
    if balances[source] < cents:
        raise InsufficientFunds(source)
    balances[source] -= cents
    balances[target] += cents
    return balances[source]
