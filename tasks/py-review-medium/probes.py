from reviewed import *


def count_comparisons(size, tick):
    class Tag(str):
        __hash__ = str.__hash__

        def __eq__(self, other):
            tick()
            return str.__eq__(self, other)

    return len(collect_tags([{"tags": [Tag(n)]} for n in range(size)], []))
