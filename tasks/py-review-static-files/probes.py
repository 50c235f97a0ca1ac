import builtins
from pathlib import Path

from reviewed import *


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return str(Path(name).resolve())


def files_left_open(root, requested):
    real_open, opened = builtins.open, []

    def watched(*arguments, **options):
        opened.append(real_open(*arguments, **options))
        return opened[-1]

    builtins.open = watched
    try:
        serve(root, requested)
    finally:
        builtins.open = real_open
    return sum(not file.closed for file in opened)
