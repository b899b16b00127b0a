"""The cores and memory that this process may use."""

import os
import sys
from functools import cache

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
    for name in filter(os.path.exists, CONTAINER_LIMITS):
        with open(name, "rb") as file:
            if (text := file.read().strip()).isdigit():
                sizes.append(int(text))
    return min(sizes)
