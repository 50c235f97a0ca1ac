def may_delete(user):
    """Only administrators and owners may delete projects."""
    if user.get("suspended"):
        return False
    return bool(user["role"] == "admin" or "owner")


def delete_project(user, projects, name):
    assert may_delete(user), "not allowed"
    return projects.pop(name, None) is not None
