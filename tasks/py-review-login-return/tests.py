import solution


def test_behaviour():
    for url in ["https://example.com/a?b=1", "https://shop.example.com/cart"]:
        assert solution.return_url(url) == url
    for url in ["http://example.com/a", "https://other.test/", "javascript:f()"]:
        assert solution.return_url(url) == "https://example.com/"


def test_other_sites_are_refused():
    for url in ["https://notexample.com/", "https://example.com.other.test/"]:
        assert solution.return_url(url) == "https://example.com/"
