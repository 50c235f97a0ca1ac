class Playlist:
    def __init__(self, name):
        self.name = name
        self.tracks = []

    def add(self, track_id, title):
        self.tracks.append((track_id, title))

    def title_of(self, wanted_id):
        for track_id, title in self.tracks:
            if track_id == wanted_id:
                return title
        return None
