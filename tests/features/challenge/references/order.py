def order(tasks, needs):
    if any(name not in tasks for need in needs for name in need):
        raise ValueError("unknown task")
    done = []
    while len(done) < len(tasks):
        blocked = {task for task, other in needs if other not in done}
        ready = set(tasks) - blocked - set(done)
        if not ready:
            raise ValueError("the tasks wait for each other")
        done.append(min(ready))
    return done
