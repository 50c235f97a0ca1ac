def batches(items, size):
    """Consecutive slices of at most `size` items."""
    if size < 1:
        raise ValueError("size must be at least 1")
    return [items[start : start + size] for start in range(0, len(items), size)]


def send_all(items, send, size=100):
    """Returns how many items the receiver accepted."""
    return sum(send(batch) for batch in batches(items, size))
