from pathlib import Path

from reviewed import *


def write(name, text):
    Path(name).write_text(text)


def read(name):
    return Path(name).read_text()
