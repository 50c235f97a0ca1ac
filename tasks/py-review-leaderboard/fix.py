import csv
import io


def top_players(text, count=3):
    """The names with the most points, best first. The columns are `name` and `points`."""
    rows = list(csv.DictReader(io.StringIO(text)))
    rows.sort(key=lambda row: int(row["points"]), reverse=True)
    return [row["name"] for row in rows[:count]]
