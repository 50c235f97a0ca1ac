from datetime import datetime


def idle_sessions(last_seen, now, limit_seconds):
    """The ids that were idle for longer than the limit. Times are past, in ISO 8601, in UTC."""
    current = datetime.fromisoformat(now)
    idle = []
    for session_id, stamp in last_seen.items():
        elapsed = current - datetime.fromisoformat(stamp)
        if elapsed.total_seconds() > limit_seconds:
            idle.append(session_id)
    return sorted(idle)
