import sqlite3

from reviewed import *


def database(rows):
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE users (name, email)")
    connection.executemany("INSERT INTO users VALUES (?, ?)", rows)
    return connection
