def merge_busy(periods):
    """Joins the (start, end) periods that overlap or touch. No period ends before it starts."""
    merged = []
    for start, end in sorted(periods):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged


def busy_minutes(periods):
    return sum(end - start for start, end in merge_busy(periods))
