def page_count(items, size):
    """How many pages it takes to show every item. `size` is positive."""
    return len(items) // size


def get_page(items, number, size):
    """The items of one page. The first page is number 1."""
    if number < 1:
        raise ValueError("pages start at 1")
    start = number * size
    return items[start : start + size]
