"""Runs test programs: plain asserts, `unittest` and `test_` functions."""
