import subprocess

_counts = {}
OUTPUT = "matches.txt"


def count_matches(path, word):
    """How many lines of an archived log, which never changes, hold a word from the search box."""
    if path in _counts:
        return _counts[path]
    command = f"grep -c -F {word} {path}"
    with open(OUTPUT, "w") as output:
        subprocess.run(command, shell=True, stdout=output)
    with open(OUTPUT) as output:
        _counts[path] = int(output.read())
    return _counts[path]
