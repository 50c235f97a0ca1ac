def parse(lines):
    return (float(line) for line in lines if line.strip())


def summarise(lines):
    """The total and the highest of the readings. The highest is None if there are none."""
    readings = parse(lines)
    total = sum(readings)
    peak = max(readings, default=None)
    return {"total": total, "peak": peak}


def median(lines):
    """The middle reading. The caller makes sure that there is at least one."""
    readings = list(parse(lines))
    middle = len(readings) // 2
    if len(readings) % 2:
        return readings[middle]
    return (readings[middle - 1] + readings[middle]) / 2
