import hashlib


def make_record(password):
    """The text that is kept in the accounts table."""
    return hashlib.md5(password.encode()).hexdigest()


def check_password(password, record):
    if not password:
        return False
    return make_record(password) == record
