"""Hands frames to their strands, once either side has threads.

Each of the other side's threads has a twin here for as long as it lives. So a call that blocks
holds up no other, and a lock or a thread's own variables carry over from one call to the next.
"""

from _queue import SimpleQueue
from _thread import allocate_lock, get_ident, start_new_thread

from _proctor.proxy import format

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.proxy.link import Link


class Exchange:
    def __init__(self, link: "Link") -> None:
        self.link = link
        self.lock = allocate_lock()
        self.reading = False
        # The main thread may be busy, and its strand must not get a second server meanwhile.
        self.mailboxes: dict[int, SimpleQueue[list[Any]]] = {
            strand: SimpleQueue() for strand in link.strands.values()
        }
        self.twinned: set[int] = set()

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
            if frame[0] == format.ENDED:
                if strand in self.twinned:
                    self.twinned.remove(strand)
                    self.mailboxes.pop(strand).put([])
            elif strand in self.mailboxes or strand & 1 == self.link.table.parity:
                self.mailbox(strand).put(frame)
            elif frame[0] != format.REQUEST:
                self.link.break_off(format.ProtocolError("an answer to no request"))
            else:
                self.twinned.add(strand)
                self.mailbox(strand).put(frame)
                start_new_thread(self.be_twin, (strand, self.mailbox(strand)))

    def be_twin(self, strand: int, mailbox: "SimpleQueue[list[Any]]") -> None:
        self.link.adopt(strand)
        while frame := self.wait_at(mailbox):
            self.link.serve(strand, frame)
        del self.link.strands[get_ident()]
        self.link.stop_waiting(get_ident())
