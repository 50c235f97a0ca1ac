def recipients(users, topic):
    """The addresses of the active, confirmed users who follow the topic."""
    return [
        user["email"]
        for user in users
        if user["active"] and user["confirmed"] and user["email"] and topic in user["topics"]
    ]


def release_recipients(users):
    return recipients(users, "releases")
