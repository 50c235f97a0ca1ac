import random
import string

LIFETIME_MINUTES = 30


def new_token():
    alphabet = string.ascii_letters + string.digits
    return "".join(random.choice(alphabet) for _ in range(32))


def is_expired(issued_at, now):
    """Both times come from time.time()."""
    age = now - issued_at
    return age > LIFETIME_MINUTES
