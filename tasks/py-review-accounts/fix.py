import hashlib
import hmac
import os


def make_record(password, salt=None):
    """The text that is kept in the accounts table."""
    salt = salt or os.urandom(16)
    key = hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=1)
    return f"{salt.hex()}:{key.hex()}"


def check_password(password, record):
    if not password:
        return False
    salt = bytes.fromhex(record.partition(":")[0])
    return hmac.compare_digest(make_record(password, salt), record)
