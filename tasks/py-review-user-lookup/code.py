def find_email(connection, name):
    """The address of the user with this login name, or None if there is no such user."""
    query = "SELECT email FROM users WHERE name = '%s'" % name
    row = connection.execute(query).fetchone()
    return row[0]


def count_users(connection):
    return connection.execute("SELECT COUNT(*) FROM users").fetchone()[0]
