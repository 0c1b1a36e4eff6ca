"""What the grader asks of a fork server, over the socket that they share."""

import struct

FORK, LIMIT, REAP = 1, 2, 3
"""The actions: start a child, set its limit on memory, and end it."""

REQUEST = struct.Struct("qqq")
"""An action, the child's process id and a number of bytes of memory."""

REPLY = struct.Struct("q")
"""A new child's process id, or the exit code of one that has ended."""
