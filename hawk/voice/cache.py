"""Sentences that were already synthesised, in memory and on disk."""

import contextlib
import hashlib
import threading
import uuid
from collections import OrderedDict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# Mono, from -1 to 1, at the voice's own rate.
Samples = NDArray[np.float32]

# A second of speech is about 90 kB.
MEMORY_BYTES = 20_000_000
DISK_BYTES = 100_000_000


class SentenceCache:
    """The least recently used go first. A bad disk costs only the time to synthesise again."""

    def __init__(self, folder: Path, voice_id: str) -> None:
        self._folder = folder
        self._voice_id = voice_id
        self._memory: OrderedDict[str, Samples] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, sentence: str) -> Samples | None:
        samples = self._memory.get(sentence)
        if samples is None:
            path = self._path(sentence)
            try:
                with path.open("rb") as file:
                    samples = np.lib.format.read_array(file)
                path.touch()
            except (OSError, ValueError):
                return None
        self._remember(sentence, samples)
        return samples

    def put(self, sentence: str, samples: Samples) -> None:
        self._remember(sentence, samples)
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            # Renamed once whole, since another Hawk may be reading the folder.
            partial = self._folder / f"{uuid.uuid4().hex}.npy"
            np.save(partial, samples)
            partial.replace(self._path(sentence))
            self._trim_disk()

    def _path(self, sentence: str) -> Path:
        key = ascii((self._voice_id, sentence)).encode()
        return self._folder / f"{hashlib.sha256(key).hexdigest()}.npy"

    def _remember(self, sentence: str, samples: Samples) -> None:
        # Every caller gets this same array.
        samples.flags.writeable = False
        with self._lock:
            self._memory[sentence] = samples
            self._memory.move_to_end(sentence)
            while sum(each.nbytes for each in self._memory.values()) > MEMORY_BYTES:
                self._memory.popitem(last=False)

    def _trim_disk(self) -> None:
        files = {path: path.stat() for path in self._folder.glob("*.npy")}
        total_bytes = 0
        for path in sorted(files, key=lambda path: files[path].st_mtime_ns, reverse=True):
            total_bytes += files[path].st_size
            if total_bytes > DISK_BYTES:
                path.unlink(missing_ok=True)
