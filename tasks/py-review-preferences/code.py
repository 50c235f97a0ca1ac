import base64
import pickle


def to_cookie(preferences):
    """`preferences` maps names to strings, numbers and booleans."""
    return base64.urlsafe_b64encode(pickle.dumps(preferences)).decode()


def from_cookie(cookie):
    if not cookie:
        return {}
    return pickle.loads(base64.urlsafe_b64decode(cookie))
