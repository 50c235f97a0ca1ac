def drop_sold_out(cart, stock):
    """Takes sold-out items out of `cart`, in place, and returns their names."""
    dropped = []
    for item in cart:
        if stock.get(item["name"], 0) == 0:
            cart.remove(item)
            dropped.append(item["name"])
    return dropped


def total_cents(cart):
    return sum(item["cents"] * item["quantity"] for item in cart)
