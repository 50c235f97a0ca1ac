import subprocess

_counts = {}


def count_matches(path, word):
    """How many lines of an archived log, which never changes, hold a word from the search box."""
    if (path, word) not in _counts:
        done = subprocess.run(["grep", "-c", "-F", "--", word, path], stdout=subprocess.PIPE)
        _counts[path, word] = int(done.stdout)
    return _counts[path, word]
