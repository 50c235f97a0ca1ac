def may_delete(user):
    """Only administrators and owners may delete projects."""
    if user.get("suspended"):
        return False
    return user["role"] in ("admin", "owner")


def delete_project(user, projects, name):
    if not may_delete(user):
        raise PermissionError("not allowed")
    return projects.pop(name, None) is not None
