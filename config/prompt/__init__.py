"""The sections of the language model's prompt."""
