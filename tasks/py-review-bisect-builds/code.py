def first_broken(count, is_broken):
    """The first broken one of builds 0 to count - 1. All after it are broken, and the last is."""
    low, high = 0, count - 1
    while low < high:
        middle = (low + high) // 2
        if is_broken(middle):
            high = middle
        else:
            low = middle
    return low
