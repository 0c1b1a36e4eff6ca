"""With this folder on PYTHONPATH, a process's clock is CLOCK_SHIFT seconds ahead, and runs on."""

import os
import sys
import time

if "CLOCK_SHIFT" in os.environ:
    sys.modules["pytest"] = None  # time_machine would import it, which is slow.
    import time_machine

    del sys.modules["pytest"]
    time_machine.travel(time.time() + float(os.environ["CLOCK_SHIFT"]), tick=True).start()
    time.time()  # Its clock starts at the first look.
