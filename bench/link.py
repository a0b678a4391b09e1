"""A simulated network link on loopback: one shared downstream rate, and a round-trip delay.

Run as `link.py TARGET_PORT MBIT RTT_MS`, it prints its port and relays until its input ends. Each
line of input is answered with the bytes carried downstream since the last one. Opening a
connection costs a round trip. Slow start and loss are not modelled.
"""

import asyncio
import collections
import contextlib
import subprocess
import sys
from collections.abc import Iterator

# A sender is paused once this many seconds of data wait for the wire, like a router's queue.
QUEUE_SECONDS = 0.02


class Wire:
    def __init__(self, bytes_per_second: float) -> None:
        self.rate = bytes_per_second
        self.busy_until = 0.0
        self.carried = 0

    def send(self, size: int, now: float) -> float:
        """Returns the time at which the last byte leaves."""
        self.carried += size
        self.busy_until = max(self.busy_until, now) + size / self.rate
        return self.busy_until


class End(asyncio.Protocol):
    """One socket of a relayed connection. What it receives reaches its peer late."""

    transport: asyncio.Transport
    peer: "End"

    def __init__(self, wire: Wire, delay: float) -> None:
        self.wire = wire
        self.delay = delay
        self.loop = asyncio.get_running_loop()
        self.in_flight: collections.deque[bytes] = collections.deque()
        self.holds = 0
        self.last_arrival = 0.0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self.transport = transport
        if not hasattr(self, "peer"):
            # The loop starts reading after this call, which would undo a pause made now.
            self.loop.call_soon(self.hold)

    def hold(self) -> None:
        self.holds += 1
        self.transport.pause_reading()

    def release(self) -> None:
        self.holds -= 1
        if self.holds == 0:
            self.transport.resume_reading()

    def pause_writing(self) -> None:
        self.peer.hold()

    def resume_writing(self) -> None:
        self.peer.release()

    def data_received(self, data: bytes) -> None:
        now = self.loop.time()
        sent = self.wire.send(len(data), now)
        self.schedule(data, sent)
        if sent - now > QUEUE_SECONDS:
            self.hold()
            self.loop.call_at(sent - QUEUE_SECONDS, self.release)

    def connection_lost(self, exc: Exception | None) -> None:
        self.schedule(b"", self.loop.time())

    def schedule(self, data: bytes, sent: float) -> None:
        self.in_flight.append(data)
        self.last_arrival = max(self.last_arrival, sent + self.delay)
        self.loop.call_at(self.last_arrival, self.deliver)

    def deliver(self) -> None:
        data = self.in_flight.popleft()
        if not data:
            self.peer.transport.close()
        elif not self.peer.transport.is_closing():
            self.peer.transport.write(data)


async def relay(target_port: int, mbit: float, rtt: float) -> None:
    loop = asyncio.get_running_loop()
    downstream = Wire(mbit * 1e6 / 8)
    joining: set[asyncio.Task[None]] = set()

    async def join(client: End) -> None:
        await asyncio.sleep(rtt)
        server = End(downstream, rtt / 2)
        client.peer, server.peer = server, client
        await loop.create_connection(lambda: server, "127.0.0.1", target_port)
        client.release()

    def accept() -> End:
        client = End(Wire(float("inf")), rtt / 2)
        task = loop.create_task(join(client))
        joining.add(task)
        task.add_done_callback(joining.discard)
        return client

    listener = await loop.create_server(accept, "127.0.0.1", 0, backlog=512)
    print(listener.sockets[0].getsockname()[1], flush=True)
    while await loop.run_in_executor(None, sys.stdin.readline):
        print(downstream.carried, flush=True)
        downstream.carried = 0


class Link:
    """A relay in a process of its own."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout
        self.port = int(self.output.readline())

    def take_bytes(self) -> int:
        print(file=self.input, flush=True)
        return int(self.output.readline())


@contextlib.contextmanager
def open_link(target_port: int, mbit: float, rtt_ms: float) -> Iterator[Link]:
    command = [sys.executable, __file__, str(target_port), str(mbit), str(rtt_ms)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        yield Link(process)


if __name__ == "__main__":
    asyncio.run(relay(int(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3]) / 1000))
