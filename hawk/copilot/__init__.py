"""The dialogue: who is addressed, questions and consent."""
