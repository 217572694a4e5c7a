"""The commands. Each is a module whose docstring is its help, with the functions `configure` and `run`.

`configure` adds the command's arguments. `run` hands them to the package and prints the result. It does its own
importing, so that `coelm --help` loads no large library.
"""
