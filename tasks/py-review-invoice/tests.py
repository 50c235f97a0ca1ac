import solution
from checks import syntax_nodes


def test_behaviour():
    assert [solution.to_cents(price) for price in ("12.50", "3", "0.25")] == [1250, 300, 25]
    assert (solution.tax(10000), solution.with_tax(400)) == (825, 433)
    assert solution.tax_label() == "Sales tax (8.25%)"


def test_exact_cents():
    assert [solution.to_cents(price) for price in ("19.99", "0.29", "1.15")] == [1999, 29, 115]


def test_rate_is_written_once():
    assert sum("0.0825" in str(node.value) for node in syntax_nodes("Constant")) <= 1
