"""The ltgrade engine. Its modules are private: the commands and the test API are the interface."""

__version__ = "1.0.0"
