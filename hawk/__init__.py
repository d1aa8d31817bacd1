"""A voice copilot for PX4 multicopters."""
