"""The tools. At the top of the package they would hide the public functions of the same names."""
