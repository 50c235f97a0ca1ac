import sqlite3

from reviewed import *


def database(rows):
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE products (name, cents)")
    connection.executemany("INSERT INTO products VALUES (?, ?)", rows)
    return connection
