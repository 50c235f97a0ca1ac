def split(cents, shares):
    whole = sum(shares)
    if whole == 0:
        raise ValueError("nobody has a share")
    parts = [cents * share // whole for share in shares]
    by_loss = sorted(range(len(shares)), key=lambda at: -(cents * shares[at] % whole))
    for at in by_loss[: cents - sum(parts)]:
        parts[at] += 1
    return parts
