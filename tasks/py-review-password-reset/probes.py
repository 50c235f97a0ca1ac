import random as _random

from reviewed import *


def token_after_seeding():
    _random.seed(1)
    return new_token()
