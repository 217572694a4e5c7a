"""The commands: one file each, with `configure` and `run`. Heavy imports wait until `run`."""
