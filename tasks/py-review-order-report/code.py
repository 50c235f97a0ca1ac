def order_lines(orders, fetch_customers):
    """`fetch_customers(ids)` asks the database, and gives a dict of names by id."""
    lines = []
    for order in orders:
        customer_id = order["customer_id"]
        names = fetch_customers([customer_id])
        lines.append(f"#{order['id']} {names.get(customer_id, 'unknown')}")
    return lines
