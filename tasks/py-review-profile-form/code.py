def new_user(name):
    return {"name": name, "bio": "", "city": "", "is_admin": False}


def update_profile(user, form):
    """Applies what a user posted from the profile page, which has name, bio and city."""
    updated = dict(user)
    for field, value in form.items():
        updated[field] = value.strip()
    if not updated["name"]:
        raise ValueError("the name is required")
    return updated
