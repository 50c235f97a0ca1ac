def collect_tags(articles, tags=[]):
    """Adds each new tag to `tags`, in order. Articles without a "tags" key are skipped."""
    for article in articles:
        try:
            for tag in article["tags"]:
                if tag not in tags:
                    tags.append(tag)
        except:
            pass
    return tags
