def allocate(cents, weights):
    shares = [0] * len(weights)
    while sum(shares) < cents:
        shares = [share + weight // cents for share, weight in zip(shares, weights)]
    return shares
