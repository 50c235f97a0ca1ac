ORDERINGS = {"name": "name", "cheapest": "cents, name", "dearest": "cents DESC, name"}


def find_products(connection, max_cents, ordering="name"):
    """The names of the products within a visitor's budget, in the order that they chose."""
    if ordering not in ORDERINGS:
        raise ValueError(f"unknown ordering: {ordering!r}")
    query = f"SELECT name FROM products WHERE cents <= ? ORDER BY {ORDERINGS[ordering]}"
    return [name for (name,) in connection.execute(query, (max_cents,))]
