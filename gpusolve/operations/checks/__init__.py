"""What `doctor` asks of a backend: one module for each family of kernels.

A module's `run(resources)` launches its kernels on a small fixed input, and returns plain values that must
equal those of the numpy backend. A test fails if there is a kernel that no module launches.
"""
