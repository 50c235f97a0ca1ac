import solution


def test_behaviour():
    page = solution.render_thread([{"author": "A&B", "body": "one\ntwo"}])
    assert page == "<ul><li><b>A&amp;B</b><p>one<br>two</p></li></ul>"
    assert solution.render_thread([]) == "<p>No comments yet.</p>"


def test_body_is_text():
    page = solution.render_comment({"author": "x", "body": "<img src=x onerror=f()>"})
    assert "&lt;img" in page and "<img" not in page
