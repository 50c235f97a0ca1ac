from solution import allocate

assert allocate(100, [1, 1]) == [50, 50]
assert allocate(100, [1, 1, 1]) == [34, 33, 33]
assert allocate(5, [3, 7]) == [2, 3]
assert allocate(0, [2, 5]) == [0, 0]
