def key(version):
    release, _, label = version.partition("-")
    numbers = [int(number) for number in release.split(".")]
    while numbers and numbers[-1] == 0:
        numbers.pop()
    parts = [(0, int(part)) if part.isdigit() else (1, part) for part in label.split(".")]
    return numbers, not label, parts


def compare(left, right):
    return (key(left) > key(right)) - (key(left) < key(right))
