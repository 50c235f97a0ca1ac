import solution


def test_behaviour():
    products = [{"sku": "a", "cents": 100}, {"sku": "b", "cents": 5, "hidden": True}]
    assert solution.convert_prices(products, "EUR", lambda: {"EUR": 0.9}) == {"a": 90}
    assert solution.convert_prices(products, "EUR", lambda: {"EUR": 2}) == {"a": 200}


def test_one_download():
    downloads = []
    products = [{"sku": n, "cents": n} for n in range(20)]
    prices = solution.convert_prices(products, "X", lambda: downloads.append(1) or {"X": 2})
    assert prices[19] == 38 and len(downloads) == 1
