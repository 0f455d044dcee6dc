"""Run COMMAND..., and write what it cost to the JSON file given first.

This is a process of its own because a child's peak memory starts at the size of its parent.
"""

import ctypes
import json
import os
import resource
import select
import sys
import time
from contextlib import suppress

PR_SET_CHILD_SUBREAPER = 36


def peak_kb(pid):
    with open(f"/proc/{pid}/status") as status:
        return next((int(line.split()[1]) for line in status if line.startswith("VmHWM")), 0)


report, *command = sys.argv[1:]
ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)  # so that orphans are counted too
began = time.perf_counter()
main = os.posix_spawnp(command[0], command, os.environ)
ended, main_kb = os.pidfd_open(main), 0
while not select.select([ended], [], [], 0.02)[0]:
    main_kb = max(main_kb, peak_kb(main))
wall = time.perf_counter() - began
status = os.waitstatus_to_exitcode(os.waitpid(main, 0)[1])
with suppress(ChildProcessError):
    while True:
        os.wait()
used = resource.getrusage(resource.RUSAGE_CHILDREN)
cpu, peak_mb, main_mb = used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6, main_kb * 1024 / 1e6
with open(report, "w") as file:
    json.dump({"wall": wall, "cpu": cpu, "peak_mb": peak_mb, "main_mb": main_mb}, file)
sys.exit(status)
