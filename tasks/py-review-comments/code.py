import html


def render_comment(comment):
    author = html.escape(comment["author"])
    body = comment["body"].replace("\n", "<br>")
    return f"<li><b>{author}</b><p>{body}</p></li>"


def render_thread(comments):
    if not comments:
        return "<p>No comments yet.</p>"
    return "<ul>" + "".join(map(render_comment, comments)) + "</ul>"
