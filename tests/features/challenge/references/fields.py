import re

FIELD = re.compile(r'(?:"((?:[^"]|"")*)"|(?!")([^,]*))(,|$)')


def fields(line):
    found, at = [], 0
    while match := FIELD.match(line, at):
        quoted, plain, comma = match.groups()
        found.append(plain if quoted is None else quoted.replace('""', '"'))
        if not comma:
            return found
        at = match.end()
    raise ValueError("a quoted field does not end properly")
