"""Prints the folders in which this interpreter finds installed packages, one a line."""

import site

print(*site.getsitepackages(), site.getusersitepackages(), sep="\n")
