"""Real ears, a real voice and a virtual sound card, for every test that needs sound."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
import wave
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing.files import resample
from hawk.hearing.samples import to_pcm
from hawk.hearing.whisper import Whisper
from hawk.voice.piper import Piper

TEST_VOICE = "en_US-john-medium"


@pytest.fixture(scope="session")
def whisper(settings):
    return Whisper.load(settings.hearing)


@pytest.fixture(scope="session")
def pilot_voice():
    return Piper.load(TEST_VOICE)


@pytest.fixture
def spoken_wav(pilot_voice, tmp_path_factory):
    """`spoken_wav("Stop.")` is the path of a WAV file in which the pilot says so."""

    def write(text):
        return write_wav(tmp_path_factory.mktemp("spoken") / "order.wav", spoken(pilot_voice, text))

    return write


@pytest.fixture
def pulse():
    """A private PulseAudio. PortAudio reads its environment once, so use it from a subprocess."""
    programs = ("pulseaudio", "pactl", "paplay", "parec")
    missing = [program for program in programs if not shutil.which(program)]
    if not any(Path("/usr/lib").glob("**/alsa-lib/libasound_module_pcm_pulse.so")):
        missing.append("ALSA's pulse plugin")
    if not any(Path("/usr/lib").glob("**/libportaudio.so.2")):
        missing.append("PortAudio")
    if missing:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(
            f"no {', '.join(missing)}: "
            "apt install libportaudio2 pulseaudio pulseaudio-utils libasound2-plugins"
        )
    # Not tmp_path, which can be too long for a socket's name.
    with tempfile.TemporaryDirectory() as folder:
        server = Pulse(Path(folder))
        try:
            server.wait_until_ready()
            yield server
        finally:
            server.kill()


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE_HZ), np.float32)


def spoken(voice, text, before_s=0.5, after_s=0.7):
    """Samples of the text, with enough silence after it to end the utterance."""
    speech = resample(np.concatenate(list(voice.say(text))), voice.sample_rate_hz)
    return np.concatenate([silence(before_s), speech, silence(after_s)])


def write_wav(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(SAMPLE_RATE_HZ)
        file.writeframes(to_pcm(np.clip(samples, -1, 1)))
    return path


class Pulse:
    """A virtual microphone and speaker, which are the default devices under `env`."""

    def __init__(self, folder):
        self._folder = folder
        self.env = os.environ | {
            "PULSE_SERVER": f"unix:{folder}/native",
            "PULSE_SOURCE": "mic.monitor",
            "PULSE_SINK": "speaker",
            "PULSE_COOKIE": str(folder / "cookie"),
        }
        modules = [
            f"module-native-protocol-unix socket={folder}/native auth-anonymous=1",
            "module-null-sink sink_name=mic rate=16000 channels=1 norewinds=1",
            "module-null-sink sink_name=speaker rate=22050 channels=1 norewinds=1",
        ]
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
        own_folders = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(folder))
        self._server = subprocess.Popen(
            ["pulseaudio", *options, *(f"--load={module}" for module in modules)],
            env=self.env | own_folders,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def wait_until_ready(self):
        deadline_s = time.monotonic() + 30
        while b"speaker" not in self._list("sinks"):
            assert self._server.poll() is None, "PulseAudio exited"
            assert time.monotonic() < deadline_s, "PulseAudio did not start"
            time.sleep(0.05)

    def play(self, path):
        """Play a WAV file into the microphone. Blocks until it has been played."""
        command = ["paplay", "--device=mic", "--latency-msec=30", str(path)]
        subprocess.run(command, env=self.env, check=True, timeout=60)

    @contextmanager
    def record(self):
        """Record the speaker. The value is a function that returns the samples so far."""
        path = self._folder / "speaker.raw"
        command = ["parec", "--device=speaker.monitor", "--latency-msec=30", "--raw"]
        command += [f"--rate={SAMPLE_RATE_HZ}", "--channels=1", "--format=float32le"]
        with path.open("wb") as file, subprocess.Popen(command, env=self.env, stdout=file) as parec:
            try:
                while not path.stat().st_size:
                    assert parec.poll() is None, "parec exited"
                    time.sleep(0.02)
                yield lambda: np.fromfile(path, "<f4")
            finally:
                parec.kill()

    @contextmanager
    def frozen(self):
        """Both devices stall inside this block, and come back after it."""
        self._server.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._server.send_signal(signal.SIGCONT)

    def kill(self):
        """Both devices vanish."""
        self._server.kill()
        self._server.wait()

    def _list(self, kind):
        command = ["pactl", "list", "short", kind]
        return subprocess.run(command, env=self.env, capture_output=True, timeout=30).stdout
