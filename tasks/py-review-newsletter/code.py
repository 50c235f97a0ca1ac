def recipients(users, topic, locale):
    """The addresses of the active, confirmed users who follow the topic."""
    addresses = []
    for user in users:
        if user["active"]:
            if user["confirmed"]:
                if user["email"]:
                    if topic in user["topics"]:
                        addresses.append(user["email"])
    return addresses


def release_recipients(users):
    return recipients(users, "releases", None)
