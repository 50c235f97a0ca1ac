import json


def load_scores(text):
    scores = json.loads(text)
    return [float(score) for score in scores]


def average_score(text):
    """The mean of a JSON list of scores from a request, or 0.0 if it has none."""
    scores = load_scores(text)
    return sum(scores) / len(scores) if scores else 0.0
