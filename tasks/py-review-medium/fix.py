def collect_tags(articles, tags=None):
    """Adds each new tag to `tags`, in order. Articles without a "tags" key are skipped."""
    tags = [] if tags is None else tags
    seen = set(tags)
    for article in articles:
        for tag in article.get("tags", ()):
            if tag not in seen:
                seen.add(tag)
                tags.append(tag)
    return tags
