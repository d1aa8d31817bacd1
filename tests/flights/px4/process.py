"""One run of PX4 SITL, from the command that starts it to its end."""

import os
import shlex
import signal
import subprocess
from contextlib import suppress

_EXIT_S = 5


class Px4Process:
    """Its output goes to the test's, which pytest shows on a failure."""

    def __init__(self, command, *, real_speed):
        env = os.environ | {"PX4_PARAM_SDLOG_BACKEND": "0"}
        if real_speed:
            env.pop("PX4_SIM_SPEED_FACTOR", None)
        self._paused = False
        self._process = subprocess.Popen(
            shlex.split(command), env=env, stdin=subprocess.DEVNULL, process_group=0
        )

    @property
    def running(self):
        return self._process.poll() is None

    def pause(self):
        self._process.send_signal(signal.SIGSTOP)
        self._paused = True

    def resume(self):
        if self._paused:
            self._paused = False
            self._process.send_signal(signal.SIGCONT)

    def close(self):
        self._process.terminate()
        self.resume()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_S)
        # Its start-up script may still be running.
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
