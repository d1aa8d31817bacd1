import socket
from pathlib import Path

import av
import numpy as np
import pytest
import soxr

from hawk.core.errors import SetupError
from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing.files import read_audio
from tests.audio import silence, spoken, write_wav


@pytest.fixture(scope="module")
def speech(pilot_voice):
    return spoken(pilot_voice, "Go forward three metres.")


def encode(path, codec, samples, rate_hz=SAMPLE_RATE_HZ, gains=(1,)):
    """Write the samples with one gain for each channel."""
    layout = {1: "mono", 2: "stereo", 6: "5.1", 16: "hexadecagonal"}[len(gains)]
    audio = np.outer(soxr.resample(samples, SAMPLE_RATE_HZ, rate_hz), gains).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(audio.reshape(1, -1), format="flt", layout=layout)
    frame.sample_rate = rate_hz
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate=rate_hz, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def read_all(path):
    return np.concatenate(list(read_audio(path)))


@pytest.mark.parametrize(
    ("name", "codec", "rate_hz", "gains"),
    [
        ("a.wav", "pcm_u8", 8000, (1,)),
        ("a.flac", "flac", 96_000, (1, 1)),
        ("a.mp3", "libmp3lame", 44_100, (0, 1)),
        ("a.m4a", "aac", 48_000, (1, 1)),
    ],
)
def test_every_format_is_heard(transcribe, speech, tmp_path, name, codec, rate_hz, gains):
    samples = read_all(encode(tmp_path / name, codec, speech, rate_hz, gains))
    assert samples.dtype == np.float32
    assert transcribe(samples) == ["go forward 3 meters"]


@pytest.mark.parametrize(
    "gains",
    [(1, 1), (0, 1), (1, -1), (0, 0, 0, 1, 0, 0), (0,) * 15 + (1,)],
    ids=["both", "right", "inverted", "the subwoofer's", "one of sixteen"],
)
def test_a_voice_keeps_its_level_on_any_channels(speech, tmp_path, gains):
    samples = read_all(encode(tmp_path / "a.wav", "pcm_f32le", speech, 48_000, gains))
    assert len(samples) == len(speech)
    assert np.std(samples) == pytest.approx(np.std(speech), rel=0.02)


def test_a_long_file_comes_in_short_blocks(tmp_path):
    lengths = [len(block) for block in read_audio(write_wav(tmp_path / "a.wav", silence(60)))]
    assert sum(lengths) == 60 * SAMPLE_RATE_HZ
    assert max(lengths) < SAMPLE_RATE_HZ


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "No such file.*Check the path"),
        (Path.mkdir, "Is a directory.*Check the path"),
        (Path.touch, "holds no sound.*WAV, FLAC"),
        (lambda path: write_wav(path, silence(0)), "holds no sound"),
        (lambda path: path.write_text("Go forward.\n" * 50), "is not audio.*WAV, FLAC"),
        (lambda path: path.write_bytes(b"RIFF\x24\0\0\0WAVEfmt "), "is damaged"),
        (lambda path: path.write_bytes(np.random.default_rng(0).bytes(9999)), "is not audio"),
    ],
    ids=["missing", "folder", "empty", "header only", "text", "cut header", "random"],
)
def test_a_bad_file_is_refused_at_once(tmp_path, capfd, make, message):
    make(tmp_path / "bad.wav")
    with pytest.raises(SetupError, match=message) as refusal:
        read_audio(tmp_path / "bad.wav")
    assert "bad.wav" in str(refusal.value)
    assert capfd.readouterr() == ("", "")


def test_damage_that_stops_the_decoder_midway_is_refused(speech, tmp_path):
    path = encode(tmp_path / "a.m4a", "aac", speech)
    data = bytearray(path.read_bytes())
    middle = len(data) // 2
    data[middle : middle + 3000] = np.random.default_rng(0).bytes(3000)
    path.write_bytes(data)
    with pytest.raises(SetupError, match="is damaged"):
        read_all(path)


def test_only_the_named_local_file_is_opened(speech, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wav(tmp_path / "other.wav", speech)
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.mp3"
        Path("list.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
        Path("list.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"
        )
        for name in (url, "concat:other.wav", "list.wav", "list.m3u8"):
            with pytest.raises(SetupError):
                read_audio(name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_name_that_looks_like_a_url_is_only_a_name(speech, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(read_all(write_wav(Path("take:1 é%d.wav"), speech))) == len(speech)
