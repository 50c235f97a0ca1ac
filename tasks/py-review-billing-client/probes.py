import os as _os

from reviewed import *


def set_key(key):
    _os.environ["BILLING_KEY"] = key
