import os

TYPES = {".css": "text/css", ".html": "text/html"}


def serve(root, requested):
    """The content type and the bytes of the file that a URL names, below `root`."""
    path = os.path.realpath(os.path.join(root, requested))
    if not path.startswith(os.path.realpath(root) + os.sep):
        raise PermissionError(requested)
    content_type = TYPES.get(os.path.splitext(path)[1], "application/octet-stream")
    with open(path, "rb") as file:
        return content_type, file.read()
