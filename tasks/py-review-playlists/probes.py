from reviewed import *


def title_by_parsed_id(text):
    playlist = Playlist("p")
    playlist.add(int(text), "found")
    return playlist.title_of(int(text))
