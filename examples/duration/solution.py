def to_seconds(clock_time):
    seconds = 0
    for part in clock_time.split(":"):
        seconds = seconds * 60 + int(part)
    return seconds
