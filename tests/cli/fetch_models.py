"""Downloads the models that the tests use. `make test` runs it first."""

from hawk.hearing.models import model_folder
from hawk.voice.models import voice_file
from tests.audio import TEST_VOICE

if __name__ == "__main__":
    model_folder("base.en")
    model_folder("base")
    voice_file(TEST_VOICE)
