import re

UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600}
DURATION = re.compile(r"([0-9]{1,9})([smh])")


def parse_duration(text):
    """The seconds in a text such as "90s" or "2h". Raises ValueError for anything else."""
    match = DURATION.fullmatch(text.strip().lower())
    if match is None:
        raise ValueError(f"not a duration: {text!r}")
    return int(match[1]) * UNIT_SECONDS[match[2]]
