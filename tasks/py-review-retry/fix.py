def with_retries(request, sleep, attempts=3):
    """The result of `request()`. Raises its ConnectionError if every attempt fails."""
    delay = 1
    for attempt in range(attempts):
        try:
            return request()
        except ConnectionError:
            if attempt == attempts - 1:
                raise
            sleep(delay)
            delay *= 2
