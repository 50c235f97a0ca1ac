from urllib.parse import urlsplit

SITE = "example.com"
HOME = "https://example.com/"


def return_url(requested):
    """Where to send the browser after login: only to our site or its subdomains."""
    parts = urlsplit(requested)
    if parts.scheme != "https" or not parts.hostname or "\\" in requested:
        return HOME
    if parts.hostname == SITE or parts.hostname.endswith("." + SITE):
        return requested
    return HOME
