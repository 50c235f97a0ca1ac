import solution
from checks import syntax_nodes

PARCEL = {
    "length": 10,
    "width": 20,
    "height": 50,
    "kilograms": 1,
    "divisor": 5000,
    "cents_per_kilogram": 300,
}


def test_behaviour():
    assert solution.domestic_quote(PARCEL) == 600
    assert solution.export_quote({**PARCEL, "kilograms": 5}, 70) == 1570
    assert (solution.delivery_days(True), solution.delivery_days(False)) == (1, 4)


def test_weight_rule_is_written_once():
    assert sum(node.value == "divisor" for node in syntax_nodes("Constant")) == 1


def test_every_statement_can_run():
    assert not any(node.value == 7 for node in syntax_nodes("Constant"))
