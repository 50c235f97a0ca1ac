def report_title(filename):
    """ "annual_budget.csv" gives "Annual budget"."""
    stem = filename.rstrip(".csv")
    return stem.replace("_", " ").capitalize()


def report_titles(filenames):
    return sorted(report_title(name) for name in filenames if name.endswith(".csv"))
