"""Hands frames to their strands, once either side has threads.

Each of the other side's threads gets a thread here, so a call that blocks holds up no other.
"""

from _queue import SimpleQueue
from _thread import allocate_lock, get_ident, start_new_thread

from _proctor.proxy import format

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.proxy.link import Link

# Past this many, further strands wait for a thread, so as to stay within the limit on processes.
MOST_SERVERS = 48


class Exchange:
    def __init__(self, link: "Link") -> None:
        self.link = link
        self.lock = allocate_lock()
        self.reading = False
        # The main thread may be busy, and its strand must not get a second server meanwhile.
        self.mailboxes: dict[int, SimpleQueue[list[Any]]] = {
            strand: SimpleQueue() for strand in link.strands.values()
        }
        self.backlog: list[tuple[int, list[Any]]] = []
        self.own_servers = 0
        self.spare_servers = 0

    def receive(self, strand: int, early: "tuple[int, list[Any]] | None" = None) -> "list[Any]":
        with self.lock:
            mailbox = self.mailbox(strand)
            start, self.reading = not self.reading, True
        if early:
            self.deliver(*early)
        if start:
            start_new_thread(self.read_forever, ())
        return self.wait_at(mailbox)

    def wait_at(self, mailbox: "SimpleQueue[list[Any]]") -> "list[Any]":
        self.link.pause.end(get_ident())
        return mailbox.get()

    def mailbox(self, strand: int) -> "SimpleQueue[list[Any]]":
        if strand not in self.mailboxes:
            self.mailboxes[strand] = SimpleQueue()
        return self.mailboxes[strand]

    def read_forever(self) -> None:
        self.link.start_waiting(get_ident())  # Nobody else would read the answer to its request.
        try:
            while True:
                self.deliver(*self.link.read_frame()[::2])
        except Exception as error:
            self.link.break_off(error)

    def deliver(self, strand: int, frame: "list[Any]") -> None:
        with self.lock:
            if strand in self.mailboxes or strand & 1 == self.link.table.parity:
                self.mailbox(strand).put(frame)
            elif frame[0] != format.REQUEST:
                self.link.break_off(format.ProtocolError("an answer to no request"))
            elif self.own_servers < MOST_SERVERS // 2:
                self.own_servers += 1
                self.mailbox(strand).put(frame)
                start_new_thread(self.serve_one_strand, (strand,))
            else:
                self.backlog.append((strand, frame))
                if self.spare_servers < MOST_SERVERS // 2:
                    self.spare_servers += 1
                    start_new_thread(self.serve_backlog, ())

    def serve_one_strand(self, strand: int) -> None:
        """Always on the same thread, so a lock taken in one call can be released in the next."""
        self.link.adopt(strand)
        while True:
            self.link.serve(strand, self.wait_at(self.mailboxes[strand]))

    def serve_backlog(self) -> None:
        self.link.start_waiting(get_ident())
        while True:
            with self.lock:
                if not self.backlog:
                    self.spare_servers -= 1
                    self.link.strands.pop(get_ident(), None)
                    break
                strand, frame = self.backlog.pop(0)
                mailbox = self.mailbox(strand)
            self.link.adopt(strand)
            self.link.serve(strand, frame)
            with self.lock:
                del self.mailboxes[strand]
                if not mailbox.empty():
                    self.backlog.append((strand, mailbox.get()))
        self.link.stop_waiting(get_ident())
