import base64
import json


def to_cookie(preferences):
    """`preferences` maps names to strings, numbers and booleans."""
    return base64.urlsafe_b64encode(json.dumps(preferences).encode()).decode()


def from_cookie(cookie):
    if not cookie:
        return {}
    return json.loads(base64.urlsafe_b64decode(cookie))
