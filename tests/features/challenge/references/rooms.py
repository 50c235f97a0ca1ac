def rooms(meetings):
    if any(end < start for start, end in meetings):
        raise ValueError("a meeting ends before it starts")
    changes = sorted([(start, 1) for start, _ in meetings] + [(end, -1) for _, end in meetings])
    busy = most = 0
    for _, change in changes:
        busy += change
        most = max(most, busy)
    return most
