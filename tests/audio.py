"""Real ears, a real voice and a virtual sound card, for every test that needs sound."""

import asyncio
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import wave
from contextlib import contextmanager
from ctypes.util import find_library
from pathlib import Path

import numpy as np
import pytest

from hawk.copilot.foresight import Foresight
from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing.files import resample
from hawk.hearing.offline import hear
from hawk.hearing.samples import to_pcm
from hawk.hearing.whisper import Whisper
from hawk.understanding.grammar import Grammar
from hawk.voice.piper import Piper

TEST_VOICE = "en_US-john-medium"
# For `on_machine`, to make any machine one without sound.
NO_PORTAUDIO = "import ctypes.util; ctypes.util.find_library = lambda name: None\n"
NO_DEVICES = "import sounddevice; sounddevice.query_devices = lambda: []\n"


@pytest.fixture(scope="session")
def whisper(settings):
    return Whisper.load(settings.hearing)


@pytest.fixture(scope="session")
def pilot_voice():
    return Piper.load(TEST_VOICE)


@pytest.fixture(scope="session")
def foresight(settings):
    return Foresight(Grammar(settings.copilot.name))


@pytest.fixture(scope="session")
def transcribe(whisper, settings, foresight):
    """`transcribe(samples)` is the words of each utterance in them, in the form of `words`."""

    def run(samples):
        heard = hear([samples], whisper, settings.hearing, foresight)
        return [words(utterance.text) for utterance in heard]

    return run


@pytest.fixture(scope="session")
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
    plugin = "alsa-lib/libasound_module_pcm_pulse.so"
    if not any([*Path("/usr").glob(f"lib*/{plugin}"), *Path("/usr/lib").glob(f"*/{plugin}")]):
        missing.append("ALSA's pulse plugin")
    if not find_library("portaudio"):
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


def words(text):
    """Lower case with no punctuation, since Whisper's choice of either varies."""
    return " ".join(re.findall(r"[\w']+", text.lower()))


async def until(condition, timeout_s=60):
    async with asyncio.timeout(timeout_s):
        while not condition():  # noqa: ASYNC110 (the conditions are plain attributes)
            await asyncio.sleep(0.005)


@contextmanager
def python_process(code, *arguments, env=None):
    """A Python program on pipes, for what a library reads from its environment only once."""
    command = [sys.executable, "-u", "-c", code, *map(str, arguments)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=env, text=True, **pipes) as process:
        # A test that waits for a line which never comes then fails, instead of hanging.
        deadline = threading.Timer(120, process.kill)
        deadline.start()
        try:
            yield process
        finally:
            deadline.cancel()
            process.kill()


def only_at(rate_hz):
    """For `on_machine`. ALSA's pulse plugin takes any rate, where a real sound card has its own."""
    return f"""
import sounddevice
query = sounddevice.query_devices
def query_devices(device=None, kind=None):
    found = query(device, kind)
    return found | dict(default_samplerate={rate_hz}) if kind else found
def check_input_settings(*_, samplerate, **__):
    if samplerate != {rate_hz}:
        raise sounddevice.PortAudioError("Invalid sample rate")
sounddevice.query_devices, sounddevice.check_input_settings = query_devices, check_input_settings
"""


def on_machine(code, folder):
    """Variables under which every Python runs `code` first, the one that holds a device too."""
    (folder / "sitecustomize.py").write_text(code)
    return {"PYTHONPATH": str(folder)}


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE_HZ), np.float32)


def spoken(voice, text, before_s=0.5, after_s=0.7):
    """Samples of the text, with enough silence after it to end the utterance."""
    speech = resample(np.concatenate(list(voice.say(text))), voice.sample_rate_hz)
    return np.concatenate([silence(before_s), speech, silence(after_s)])


def write_wav(path, samples):
    """Stereo samples have a column for each channel."""
    with wave.open(str(path), "wb") as file:
        file.setnchannels(samples.ndim)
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
        self._start()

    def _start(self):
        modules = [
            f"module-native-protocol-unix socket={self._folder}/native auth-anonymous=1",
            "module-null-sink sink_name=mic rate=16000 channels=1 norewinds=1",
            "module-null-sink sink_name=speaker rate=22050 channels=1 norewinds=1",
        ]
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
        homes = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(self._folder))
        self._server = subprocess.Popen(
            ["pulseaudio", *options, *(f"--load={module}" for module in modules)],
            env=self.env | homes,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def wait_until_ready(self):
        deadline_s = time.monotonic() + 30
        command = ["pactl", "list", "short", "sinks"]
        while b"speaker" not in subprocess.run(command, env=self.env, capture_output=True).stdout:
            assert self._server.poll() is None, "PulseAudio exited"
            assert time.monotonic() < deadline_s, "PulseAudio did not start"
            time.sleep(0.05)

    def restart(self):
        """Both devices come back, after `kill`."""
        self._start()
        self.wait_until_ready()

    def unplug(self, sink):
        """The server moves the streams of "mic" or "speaker" to the other."""
        lines = self._pactl("list", "short", "modules").splitlines()
        [module] = [line.split()[0] for line in lines if f"sink_name={sink} " in line]
        self._pactl("unload-module", module)

    def plug(self, sink, rate_hz=16_000, channels=1):
        options = f"sink_name={sink} rate={rate_hz} channels={channels} norewinds=1"
        self._pactl("load-module", "module-null-sink", *options.split())

    def sound_cards(self, cards):
        """Makes ALSA list these too, each {name: sink}, to whatever starts PortAudio next."""
        self.env["XDG_CONFIG_HOME"] = str(self._folder)
        (self._folder / "alsa").mkdir(exist_ok=True)
        (self._folder / "alsa/asoundrc").write_text(
            "".join(
                f'pcm.{name} {{ type asym playback.pcm {{ type pulse device "{sink}" }} '
                f'capture.pcm {{ type pulse device "{sink}.monitor" }} }}\n'
                for name, sink in cards.items()
            )
        )

    def _pactl(self, *arguments):
        command = ["pactl", *arguments]
        return subprocess.check_output(command, env=self.env, text=True, timeout=60)

    def couple(self):
        """From now on, whatever a new process plays comes back through its microphone."""
        self.env["PULSE_SINK"] = "mic"

    def play(self, path, sink="mic"):
        """Play a WAV file into the microphone. Blocks until it has been played."""
        command = ["paplay", f"--device={sink}", "--latency-msec=30", str(path)]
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
