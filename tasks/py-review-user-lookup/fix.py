def find_email(connection, name):
    """The address of the user with this login name, or None if there is no such user."""
    query = "SELECT email FROM users WHERE name = ?"
    row = connection.execute(query, (name,)).fetchone()
    return row[0] if row else None


def count_users(connection):
    return connection.execute("SELECT COUNT(*) FROM users").fetchone()[0]
