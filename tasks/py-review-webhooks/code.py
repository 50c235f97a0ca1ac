import hashlib
import hmac


def sign(secret, body):
    """`secret` and `body` are bytes."""
    return "sha256=" + hmac.new(secret, body, hashlib.sha256).hexdigest()


def is_authentic(secret, body, headers):
    if not secret:
        raise ValueError("no webhook secret is configured")
    given = headers.get("X-Signature", "").encode(errors="replace")
    return hmac.compare_digest(given, sign(secret, body).encode())
