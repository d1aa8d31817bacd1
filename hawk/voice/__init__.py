"""From events to speech."""
