import solution


def report(customer_ids):
    queries = []

    def fetch(ids):
        queries.append(1)
        return {n: f"c{n}" for n in ids if n != 0}

    orders = [{"id": n, "customer_id": c} for n, c in enumerate(customer_ids)]
    return solution.order_lines(orders, fetch), len(queries)


def test_behaviour():
    assert report([7, 0, 7, 3])[0] == ["#0 c7", "#1 unknown", "#2 c7", "#3 c3"]


def test_one_query():
    lines, queries = report(range(1, 31))
    assert lines[-1] == "#29 c30" and queries <= 2
