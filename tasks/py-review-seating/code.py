class Hall:
    def __init__(self, rows, seats):
        self.taken = [[False] * seats] * rows

    def book(self, row, seat):
        """Rows and seats count from 0. Raises IndexError for a seat that does not exist."""
        if row >= len(self.taken) or seat >= len(self.taken[0]):
            raise IndexError("no such seat")
        if self.taken[row][seat]:
            return False
        self.taken[row][seat] = True
        return True
