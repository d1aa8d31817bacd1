"""A microphone or speaker that is opened again whenever it has been unplugged."""

import threading
from collections.abc import Callable
from contextlib import suppress

from hawk.core.errors import SetupError
from hawk.sound.protocol import Kind
from hawk.sound.stream import Stream

RETRY_INTERVAL_S = 1.0


class Device:
    """`on_message` and `in_doubt` are called on threads of its own. Only `open` blocks.

    While `in_doubt()`, a working stream is exchanged for a new one, if one can be opened beside it.
    """

    def __init__(
        self,
        kind: Kind,
        name: str,
        on_message: Callable[[Stream, bytes], None],
        in_doubt: Callable[[], bool] = lambda: False,
    ) -> None:
        self._kind = kind
        self._name = name
        self._on_message = on_message
        self._in_doubt = in_doubt
        self._closed = threading.Event()
        self._newest: Stream | None = None
        self.stream: Stream | None = None

    @property
    def alive(self) -> bool:
        return self.stream is not None and self.stream.alive

    def open(self) -> None:
        self.stream = self._open_stream("")
        threading.Thread(target=self._keep_open, name=f"{self._kind} keeper", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        for stream in (self.stream, self._newest):
            if stream:
                stream.close()

    def _open_stream(self, earlier_name: str) -> Stream:
        stream = self._newest = Stream(self._kind, self._name, earlier_name)
        if self._closed.is_set():
            stream.close()
        stream.open(self._deliver)
        return stream

    def _deliver(self, stream: Stream, message: bytes) -> None:
        if stream is self.stream and not self._closed.is_set():
            self._on_message(stream, message)

    def _keep_open(self) -> None:
        assert self.stream
        # Part of a name could match another device, once the one that it meant has gone.
        earlier_name = self.stream.format.name if self._name else ""
        while not self._closed.wait(RETRY_INTERVAL_S):
            if self.stream.beyond_hope:
                # First, since a sound card takes one stream at a time.
                self.stream.close()
            elif not self._in_doubt():
                continue
            with suppress(SetupError, OSError):
                spare = self._open_stream(earlier_name)
                # The doubt may have passed meanwhile, and an exchange would then cut a word.
                if self.stream.beyond_hope or self._in_doubt():
                    self.stream, spare = spare, self.stream
                spare.close()
