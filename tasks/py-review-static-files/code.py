import os

TYPES = {".css": "text/css", ".html": "text/html"}


def serve(root, requested):
    """The content type and the bytes of the file that a URL names, below `root`."""
    path = os.path.join(root, requested)
    content_type = TYPES.get(os.path.splitext(path)[1], "application/octet-stream")
    file = open(path, "rb")
    return content_type, file.read()
