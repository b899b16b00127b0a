"""A folder or a module for each tool. At the top of the package they would hide the functions of the same names."""
