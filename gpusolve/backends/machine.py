"""The cores and memory that this process may use."""

import os
import sys
from functools import cache
from pathlib import Path

CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def host_memory() -> int:
    """In bytes. psutil serves Windows alone, because it takes long to import and ignores containers."""
    if sys.platform == "win32":
        import psutil

        return int(psutil.virtual_memory().total)
    sizes = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for limit in map(Path, CONTAINER_LIMITS):
        if limit.exists() and (text := limit.read_bytes().strip()).isdigit():
            sizes.append(int(text))
    return min(sizes)
