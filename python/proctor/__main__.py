"""`python -m proctor` is the program, for where its folder is not on PATH."""

import os
import sys

from proctor._program import find_program

if __name__ == "__main__":
    program = find_program()
    os.execv(program, [program, *sys.argv[1:]])
